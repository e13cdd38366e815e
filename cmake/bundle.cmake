# Run by `cmake --install`: copies the shared libraries that `program` needs from `libraries`, and lists them in `bundled`.
cmake_policy(VERSION 3.28...4.4)
set(not_bundled "^(ld-linux.*|lib(c|m|dl|rt|pthread))\\.so")

# Installs the named libraries, and all that they and the EXECUTABLES need, except those that match WITHOUT.
function(bundle folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "EXECUTABLES;LIBRARIES;WITHOUT")
    list(TRANSFORM arg_LIBRARIES PREPEND ${libraries}/)
    file(GET_RUNTIME_DEPENDENCIES RESOLVED_DEPENDENCIES_VAR needed EXECUTABLES ${arg_EXECUTABLES}
        LIBRARIES ${arg_LIBRARIES} PRE_EXCLUDE_REGEXES ${not_bundled} ${arg_WITHOUT})
    foreach(library ${needed} ${arg_LIBRARIES})
        cmake_path(GET library FILENAME name)
        file(REAL_PATH ${library} file)
        file(INSTALL ${file} DESTINATION "${CMAKE_INSTALL_PREFIX}/${folder}" RENAME ${name} TYPE FILE)
        if(CMAKE_INSTALL_DO_STRIP)
            execute_process(COMMAND ${strip} --strip-debug "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/${folder}/${name}"
                COMMAND_ERROR_IS_FATAL ANY)
        endif()
        list(APPEND bundled ${name})
    endforeach()
    return(PROPAGATE bundled)
endfunction()

# Dear ImGui links SDL2, which opens SDL3 at start-up.
bundle(lib/gridlens EXECUTABLES ${program} LIBRARIES libSDL3.so.0 WITHOUT "^libE?GL\\.so")
bundle(lib/gridlens/spare LIBRARIES libGL.so.1 libEGL.so.1)
