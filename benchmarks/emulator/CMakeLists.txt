add_executable(emulator_benchmark main.cpp process.cpp workloads.cpp)
target_link_libraries(emulator_benchmark PRIVATE gridlens_toolchain)
target_compile_definitions(emulator_benchmark PRIVATE KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/kernels")
gridlens_by_folder(emulator_benchmark)
