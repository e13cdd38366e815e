gridlens_tests(gridlens_emulator gridlens_gpu ZLIB::ZLIB)
add_dependencies(sturdiness_tests gridlens)
