# What the tests put in place of NVIDIA's and Microsoft's programs.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/mocks)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/mocks)
add_executable(tool tool.cpp)
add_executable(double_click WIN32 double_click.cpp)
target_link_options(double_click PRIVATE -municode)

set(driver ${PROJECT_SOURCE_DIR}/tests/machine/driver)
add_library(nvcuda MODULE ${driver}/libcuda.cpp modules.cpp nvcuda.def)
target_include_directories(nvcuda PRIVATE ${driver})
target_include_directories(nvcuda SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
set_target_properties(nvcuda PROPERTIES PREFIX "")
