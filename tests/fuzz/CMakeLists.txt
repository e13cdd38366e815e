# fuzz_tests replays the inputs in every build. The programs fuzz_NAME need clang: scripts/fuzz builds and runs them.
gridlens_tests(gridlens_cli ${ZIP_LIBRARY} ZLIB::ZLIB)

add_library(fuzz_support OBJECT EXCLUDE_FROM_ALL scratch.cpp sealed_png.cpp)
target_include_directories(fuzz_support PUBLIC ..)
target_link_libraries(fuzz_support PUBLIC gridlens_core ZLIB::ZLIB)
set_target_properties(fuzz_support PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# Of the upper layers a fuzzer compiles only the files that it names, since instrumented code is slow to build.
function(gridlens_fuzzer name source)
    cmake_parse_arguments(fuzzer "" "" "APP;LINK" ${ARGN})
    list(TRANSFORM fuzzer_APP PREPEND ${PROJECT_SOURCE_DIR}/app/)
    add_executable(fuzz_${name} EXCLUDE_FROM_ALL fuzzer/main.cpp ${source} ${fuzzer_APP})
    target_compile_definitions(fuzz_${name} PRIVATE TARGET=${name} IMGUI_DEFINE_MATH_OPERATORS
        GRIDLENS_VERSION="${PROJECT_VERSION}")
    target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/app)
    target_link_libraries(fuzz_${name} PRIVATE fuzz_support ${fuzzer_LINK})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer -Wl,--wrap=_ZN8gridlens9map_pagesEm)
    # Otherwise clang-tidy would check these files a second time.
    set_target_properties(fuzz_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

gridlens_fuzzer(ptx ptx.cpp LINK gridlens_ptx)
gridlens_fuzzer(debug_info ptx.cpp LINK gridlens_ptx)
gridlens_fuzzer(csv data.cpp LINK gridlens_data)
gridlens_fuzzer(npy data.cpp LINK gridlens_data)
gridlens_fuzzer(picture data.cpp LINK gridlens_data)
gridlens_fuzzer(capture capture.cpp APP runtime/program_file.cpp LINK gridlens_capture ${ZIP_LIBRARY})
gridlens_fuzzer(lesson lesson.cpp LINK gridlens_capture imgui::imgui glad::glad APP lesson/figures.cpp lesson/lesson.cpp
    lesson/pick.cpp lesson/prose.cpp lesson/stage.cpp workspace/definitions.cpp workspace/examples.cpp
    workspace/recordings.cpp)
# Reading a lesson checks the names of its figures, but never calls what works them out.
target_link_options(fuzz_lesson PRIVATE -no-pie -Wl,--unresolved-symbols=ignore-in-object-files)
gridlens_fuzzer(options options.cpp APP cli/options.cpp LINK CLI11::CLI11)
gridlens_fuzzer(arguments arguments.cpp LINK test_support APP workspace/arguments.cpp workspace/buffer_spec.cpp
    workspace/given_values.cpp workspace/guesses.cpp workspace/size_guesses.cpp workspace/variables.cpp)
