gridlens_tests(gridlens_emulator)
# Again without the wide vector code, which a processor that has it would never run otherwise.
add_test(NAME emulator.portable COMMAND emulator_tests)
set_tests_properties(emulator.portable PROPERTIES
    TIMEOUT 600 ENVIRONMENT "GRIDLENS_SIMD=off;XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")
