# What stands in for each layer that a build may leave out.
foreach(part toolchain gpu runtime)
    set(source ${part}.cpp)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${platform}/${source})
        set(source ${platform}/${source})
    endif()
    add_library(gridlens_absent_${part} STATIC EXCLUDE_FROM_ALL ${source})
    target_link_libraries(gridlens_absent_${part} PUBLIC gridlens_engine)
endforeach()
