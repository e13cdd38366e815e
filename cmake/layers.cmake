# Makes the calling folder the library gridlens_NAME; the arguments are the libraries it may use.
#
# A layer's headers are reachable only through a link in its own include folder, so including a layer that is not
# among the dependencies fails to compile.
function(gridlens_layer)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
    add_library(gridlens_${name} STATIC ${sources})
    set(headers ${PROJECT_BINARY_DIR}/layers/${name})
    file(MAKE_DIRECTORY ${headers})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${headers}/${name} SYMBOLIC)
    target_include_directories(gridlens_${name} PUBLIC ${headers})
    target_link_libraries(gridlens_${name} PUBLIC ${ARGN})
endfunction()
