# Compiles NAME.cu, which holds only device code, to PTX for the oldest GPU, and links it into the target as the text
# `extern const char* const NAME_ptx`.
function(gridlens_device_code target source)
    cmake_path(GET source STEM name)
    cmake_path(ABSOLUTE_PATH source)
    set(made ${CMAKE_CURRENT_BINARY_DIR}/${name})
    set(script ${PROJECT_SOURCE_DIR}/cmake/embed_ptx.cmake)
    add_custom_command(
        OUTPUT ${made}_ptx.cpp
        BYPRODUCTS ${made}.ptx
        COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} ${device_code_options} -ptx -arch=sm_75 -std=c++20
            -I${PROJECT_SOURCE_DIR}/app ${source}
            -o ${made}.ptx -MMD -MF ${made}.d -MT ${made}_ptx.cpp
        COMMAND ${CMAKE_COMMAND} -DPTX=${made}.ptx -DNAME=${name}_ptx -DOUTPUT=${made}_ptx.cpp -P ${script}
        DEPENDS ${source} ${script}
        DEPFILE ${made}.d
        COMMENT "Compiling ${name}.cu")
    target_sources(${target} PRIVATE ${made}_ptx.cpp)
    set_source_files_properties(${made}_ptx.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
endfunction()
