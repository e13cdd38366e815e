add_executable(window_benchmark bench.cpp changes.cpp frames.cpp main.cpp starts.cpp steps.cpp)
target_link_libraries(window_benchmark PRIVATE gridlens_parts gridlens_desktop)
add_dependencies(window_benchmark gridlens_files)
gridlens_by_folder(window_benchmark)
