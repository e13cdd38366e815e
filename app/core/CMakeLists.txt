gridlens_layer(fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
target_include_directories(gridlens_core SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
