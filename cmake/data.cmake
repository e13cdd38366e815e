# Lays out the files that the program reads at run time, in share/gridlens beside it.
set(data ${PROJECT_BINARY_DIR}/share/gridlens)
file(MAKE_DIRECTORY ${data}/ptx ${data}/fonts)
foreach(folder assets kernels shaders)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${data}/${folder} SYMBOLIC)
endforeach()

foreach(font IBMPlexSans-Regular IBMPlexSans-SemiBold SourceCodePro-Regular)
    find_file(FONT_${font} ${font}.ttf PATH_SUFFIXES fonts REQUIRED)
    file(COPY ${FONT_${font}} DESTINATION ${data}/fonts)
endforeach()

# This compiler is preferred to any on PATH, because it is of the assembler's version.
set(GRIDLENS_NVCC ${CMAKE_CUDA_COMPILER} CACHE STRING "The nvcc for users' kernels; a relative path starts at share/gridlens")
file(WRITE ${data}/nvcc-path "${GRIDLENS_NVCC}\n")

# Examples are compiled here, both ways, so that they need no compiler at run time.
file(GLOB examples CONFIGURE_DEPENDS kernels/*.cu)
foreach(example ${examples})
    cmake_path(GET example STEM name)
    set(script ${PROJECT_SOURCE_DIR}/cmake/compile_example.cmake)
    set(compile ${CMAKE_COMMAND} -DNVCC=${CMAKE_CUDA_COMPILER} -DSOURCE=${example})
    add_custom_command(
        OUTPUT ${data}/ptx/${name}.ptx ${data}/ptx/${name}.debug.ptx
        COMMAND ${compile} -DMODE=-lineinfo -DOUTPUT=${data}/ptx/${name}.ptx -P ${script}
        COMMAND ${compile} -DMODE=-G -DOUTPUT=${data}/ptx/${name}.debug.ptx -P ${script}
        DEPENDS ${example} ${script}
        COMMENT "Compiling example ${name}")
    list(APPEND example_ptx ${data}/ptx/${name}.ptx)
endforeach()
add_custom_target(gridlens_files ALL DEPENDS ${example_ptx})
