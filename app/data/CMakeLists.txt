gridlens_layer(gridlens_core)
target_link_libraries(gridlens_data PRIVATE PNG::PNG JPEG::JPEG)
gridlens_vectorise(gridlens_data)  # Loops over whole buffers.
target_compile_options(gridlens_data PRIVATE -ffp-contract=off)  # Fills are the same on every processor.
