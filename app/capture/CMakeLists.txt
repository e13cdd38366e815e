gridlens_layer(gridlens_data)
target_link_libraries(gridlens_capture PRIVATE ${ZIP_LIBRARY})
