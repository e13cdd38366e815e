# A program's header says whether it gets a console, so there are two: gridlens.exe gets none, and gridlens.com, which
# a shell tries first, is waited for.
set(packaging ${PROJECT_SOURCE_DIR}/packaging/windows)
configure_file(${packaging}/gridlens.rc.in gridlens.rc @ONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/gridlens.rc PROPERTIES
    OBJECT_DEPENDS "${packaging}/gridlens.manifest;${packaging}/gridlens.ico")

add_executable(gridlens WIN32 main.cpp streams.cpp ${CMAKE_CURRENT_BINARY_DIR}/gridlens.rc)
target_link_libraries(gridlens PRIVATE gridlens_cli gridlens_parts)
target_link_options(gridlens PRIVATE -municode)
add_dependencies(gridlens gridlens_files)

add_executable(gridlens_starter starter.cpp)
set_target_properties(gridlens_starter PROPERTIES OUTPUT_NAME gridlens SUFFIX .com)

include(${PROJECT_SOURCE_DIR}/cmake/windows_install.cmake)
