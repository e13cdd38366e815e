gridlens_layer(gridlens_workspace gridlens_render gridlens_ui)
target_link_libraries(gridlens_cli PRIVATE CLI11::CLI11)
set_source_files_properties(options.cpp PROPERTIES COMPILE_DEFINITIONS GRIDLENS_VERSION="${PROJECT_VERSION}")
