gridlens_tests(gridlens_capture GIF::GIF)
add_dependencies(cli_tests gridlens)
