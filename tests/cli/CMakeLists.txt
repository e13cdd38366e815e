gridlens_tests(gridlens_report GIF::GIF)
add_dependencies(cli_tests gridlens)
