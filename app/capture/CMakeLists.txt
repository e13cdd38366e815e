gridlens_layer(gridlens_data)
target_link_libraries(gridlens_capture PRIVATE libzip::zip)
gridlens_vectorise(gridlens_capture)  # Loops over whole buffers.
