# The same program with absent/ in place of the toolchain, the GPU and whole programs.
gridlens_parts(no_parts)
add_executable(gridlens-bare ${PROJECT_SOURCE_DIR}/app/main.cpp)
target_link_libraries(gridlens-bare PRIVATE gridlens_cli no_parts)
set_target_properties(gridlens-bare PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

gridlens_tests(gridlens_run)
add_dependencies(parts_tests gridlens gridlens-bare)
add_test(NAME Parts.OnlyTheirOwnLayersKnowThem COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers ${PROJECT_SOURCE_DIR}/app)
