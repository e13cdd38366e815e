gridlens_layer(gridlens_data)
target_link_libraries(gridlens_capture PRIVATE ${ZIP_LIBRARY})
set_source_files_properties(counts.cpp PROPERTIES COMPILE_OPTIONS -O3)  # Loops over whole buffers.
