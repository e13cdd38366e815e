include(GoogleTest)

# Tests spend their time in the layers, and optimising them would take longer than it saves.
add_compile_options(-O0)
gridlens_precompiled(test_headers HEADERS <gtest/gtest.h> <nlohmann/json.hpp> LINK GTest::gtest nlohmann_json::nlohmann_json)

# Makes the calling folder the program NAME_tests; the arguments are the libraries under test.
function(gridlens_tests)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_executable(${name}_tests ${sources})
    gridlens_by_folder(${name}_tests)
    target_precompile_headers(${name}_tests REUSE_FROM test_headers)
    target_link_libraries(${name}_tests PRIVATE gridlens_parts test_support GTest::gtest_main ${ARGN})
    add_dependencies(${name}_tests gridlens_files)
    gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
        PROPERTIES TIMEOUT 600 ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder ${folders})
    cmake_path(GET folder PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
