gridlens_layer(gridlens_ui)

# Whole, since the page's script is its only caller.
add_executable(gridlens $<TARGET_OBJECTS:gridlens_web>)
target_link_libraries(gridlens PRIVATE gridlens_ui gridlens_parts embind)
set_target_properties(gridlens PROPERTIES LINKER_LANGUAGE CXX)
# -O1 leaves out the second optimiser, which takes minutes over what the compiler has already done.
target_link_options(gridlens PRIVATE -O1 -g0 --no-entry -sASSERTIONS=0 -sMODULARIZE -sEXPORT_NAME=createProgram
    -sENVIRONMENT=web,worker -sEXPORTED_RUNTIME_METHODS=FS -sDYNAMIC_EXECUTION=0 -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2
    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=4MB -sINITIAL_HEAP=16MB)

file(GLOB page CONFIGURE_DEPENDS page/*.html page/*.js)
file(GLOB_RECURSE carried CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/* ${PROJECT_SOURCE_DIR}/kernels/*
    ${PROJECT_SOURCE_DIR}/shaders/*)
find_program(PYTHON python3 REQUIRED NO_CMAKE_FIND_ROOT_PATH)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/index.html ${PROJECT_BINARY_DIR}/viewer.html
    COMMAND ${CMAKE_COMMAND} -DCMAKE_INSTALL_PREFIX=${PROJECT_BINARY_DIR} -Denvironments=${GRIDLENS_HOST_PREFIX}
        -Dlibrary_sources=${GRIDLENS_LIBRARY_SOURCES} -Dcompiled_in=emscripten
        -P ${PROJECT_SOURCE_DIR}/cmake/library_notices.cmake > notices.log
    COMMAND ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/pack.py ${PROJECT_BINARY_DIR}
    DEPENDS gridlens pack.py ${page} ${carried}
    COMMENT "Packing the page")
add_custom_target(gridlens_page ALL DEPENDS ${PROJECT_BINARY_DIR}/index.html)
