# fuzz_tests replays the inputs in every build. The programs fuzz_NAME need clang: scripts/fuzz builds and runs them.
gridlens_tests(gridlens_cli ${ZIP_LIBRARY} ZLIB::ZLIB)

add_library(fuzz_support OBJECT EXCLUDE_FROM_ALL scratch.cpp sealed_png.cpp)
target_include_directories(fuzz_support PUBLIC ..)
target_link_libraries(fuzz_support PUBLIC gridlens_core ZLIB::ZLIB)
set_target_properties(fuzz_support PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

function(gridlens_fuzzer name source)
    add_executable(fuzz_${name} EXCLUDE_FROM_ALL fuzzer/main.cpp ${source})
    target_compile_definitions(fuzz_${name} PRIVATE TARGET=${name})
    target_link_libraries(fuzz_${name} PRIVATE fuzz_support ${ARGN})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer -Wl,--wrap=_ZN8gridlens9map_pagesEm)
    # Otherwise clang-tidy would check these files a second time.
    set_target_properties(fuzz_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

gridlens_fuzzer(ptx ptx.cpp gridlens_ptx)
gridlens_fuzzer(debug_info ptx.cpp gridlens_ptx)
gridlens_fuzzer(csv data.cpp gridlens_data)
gridlens_fuzzer(npy data.cpp gridlens_data)
gridlens_fuzzer(picture data.cpp gridlens_data)
gridlens_fuzzer(capture capture.cpp gridlens_engine no_parts ${ZIP_LIBRARY})
gridlens_fuzzer(lesson lesson.cpp gridlens_lesson no_parts)
gridlens_fuzzer(exercise exercise.cpp gridlens_grade no_parts)
gridlens_fuzzer(link link.cpp gridlens_setup)
gridlens_fuzzer(options options.cpp gridlens_cli no_parts)
gridlens_fuzzer(arguments arguments.cpp gridlens_binding test_support)
