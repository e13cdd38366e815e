set(GRIDLENS_SANITIZE "" CACHE STRING "What to pass to -fsanitize=, such as address,undefined or thread")
if(GRIDLENS_SANITIZE)
    # Light optimisation and line tables give reports that can be read; the library's assertions check spans.
    set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -fno-omit-frame-pointer -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS")
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${GRIDLENS_SANITIZE}>)
    add_link_options($<$<LINK_LANGUAGE:CXX>:-fsanitize=${GRIDLENS_SANITIZE}>)
endif()

# A user's program links the stand-in, and is not built with the sanitizer. The emulator carries out a kernel's own
# races as they are, all in the one file that touches the kernel's memory.
function(gridlens_exempt_from_sanitizers)
    target_compile_options(gridlens_stand_in PRIVATE -fno-sanitize=all)
    if(TARGET mock_driver) # Its functions leave out the parameters that they ignore.
        target_compile_options(mock_driver PRIVATE -fno-sanitize=all)
    endif()
    set_source_files_properties(app/emulator/machine/access.cpp TARGET_DIRECTORY gridlens_emulator
        PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread SKIP_PRECOMPILE_HEADERS ON)
endfunction()
if(GRIDLENS_SANITIZE)
    cmake_language(DEFER CALL gridlens_exempt_from_sanitizers)
endif()
