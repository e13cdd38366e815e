gridlens_layer(gridlens_desktop gridlens_grade)
target_link_libraries(gridlens_cli PRIVATE CLI11::CLI11)
target_compile_definitions(gridlens_cli PRIVATE GRIDLENS_VERSION="${PROJECT_VERSION}")
