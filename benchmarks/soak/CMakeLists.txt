add_executable(soak_benchmark main.cpp actions.cpp usage.cpp ${PROJECT_SOURCE_DIR}/tests/ui/driver.cpp)
target_link_libraries(soak_benchmark PRIVATE gridlens_parts gridlens_desktop test_support GTest::gtest)
add_dependencies(soak_benchmark gridlens_files)
gridlens_by_folder(soak_benchmark)
