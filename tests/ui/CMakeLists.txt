gridlens_tests(gridlens_ui)
