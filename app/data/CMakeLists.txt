gridlens_layer(gridlens_core)
target_link_libraries(gridlens_data PRIVATE PNG::PNG JPEG::JPEG)
