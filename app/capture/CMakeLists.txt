gridlens_layer(gridlens_data)
target_link_libraries(gridlens_capture PRIVATE ${ZIP_LIBRARY})
gridlens_vectorise(gridlens_capture)  # Loops over whole buffers.
