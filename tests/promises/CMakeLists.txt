find_library(XCB_LIBRARY xcb REQUIRED)
gridlens_tests(gridlens_workspace ${XCB_LIBRARY})
add_dependencies(promises_tests gridlens)
