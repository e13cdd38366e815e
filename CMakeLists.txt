cmake_minimum_required(VERSION 3.28)
# The runtime picks the newest code it can use, and compiles the 7.5 PTX for any other GPU.
set(CMAKE_CUDA_ARCHITECTURES 75 90-real CACHE STRING "GPUs that gridlens's own device code is built for")
set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo or Debug")
project(gridlens VERSION 0.1.0 LANGUAGES C CXX CUDA)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
option(GRIDLENS_WERROR "Treat compiler warnings as errors" OFF)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${GRIDLENS_WERROR})
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno>) # Here, since it must match the precompiled header.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>")
# In a folder's one translation unit, GCC takes every source for a header.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)

option(GRIDLENS_TESTS "Build the tests and benchmarks" OFF)
option(GRIDLENS_GPU "Build the GPU engine" ON)
option(GRIDLENS_TOOLCHAIN "Build what starts nvcc and the assembler, and runs whole programs" ON)
option(GRIDLENS_UNITY "Compile each folder as one translation unit" ON)

include(cmake/sanitizers.cmake)
include(cmake/dependencies.cmake)
include(cmake/layers.cmake)
include(cmake/data.cmake)

set(parts)
if(GRIDLENS_GPU)
    list(APPEND parts gpu)
endif()
if(GRIDLENS_TOOLCHAIN)
    list(APPEND parts toolchain stand_in runtime)
endif()
foreach(layer core data ptx capture engine model emulator analysis setup binding query absent ${parts}
        run workspace report render lesson ui desktop cli)
    add_subdirectory(app/${layer})
endforeach()
gridlens_parts(gridlens_parts ${parts})

add_executable(gridlens app/main.cpp)
target_link_libraries(gridlens PRIVATE gridlens_cli gridlens_parts)
add_dependencies(gridlens gridlens_files)

include(cmake/install.cmake)

if(GRIDLENS_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(benchmarks)
endif()
