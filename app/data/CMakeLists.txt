gridlens_layer(gridlens_core)
target_link_libraries(gridlens_data PRIVATE PNG::PNG JPEG::JPEG)
set_source_files_properties(buffer.cpp fill.cpp PROPERTIES COMPILE_OPTIONS -O3)  # Loops over whole buffers.
