# Linked into users' programs in place of the CUDA runtime, so it uses no other layer.
gridlens_layer()
set_target_properties(gridlens_stand_in PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
target_include_directories(gridlens_stand_in SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
set_target_properties(gridlens_stand_in PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/share/gridlens/lib)
add_dependencies(gridlens_files gridlens_stand_in)

find_package(Eigen3 REQUIRED NO_MODULE)
target_link_libraries(gridlens_stand_in PRIVATE Eigen3::Eigen)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/share/gridlens/include SYMBOLIC)
# gridlens itself takes only the header: the library is the program's side.
add_library(gridlens_stand_in_protocol INTERFACE)
target_include_directories(gridlens_stand_in_protocol INTERFACE $<TARGET_PROPERTY:gridlens_stand_in,INTERFACE_INCLUDE_DIRECTORIES>)
