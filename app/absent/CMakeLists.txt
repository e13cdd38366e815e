# What stands in for each layer that a build may leave out.
foreach(part toolchain gpu runtime)
    add_library(gridlens_absent_${part} STATIC EXCLUDE_FROM_ALL ${part}.cpp)
    target_link_libraries(gridlens_absent_${part} PUBLIC gridlens_engine)
endforeach()
