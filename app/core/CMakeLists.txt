gridlens_layer(fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
target_link_libraries(gridlens_core PRIVATE FastFloat::fast_float xxHash::xxhash ${CMAKE_DL_LIBS})
