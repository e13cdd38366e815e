gridlens_tests(gridlens_core)
target_include_directories(core_tests SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
