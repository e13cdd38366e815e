gridlens_layer(gridlens_data)

# The toolkit ships its assembler only as a 90 MB archive. It is linked once, not into every program and test.
file(CONFIGURE OUTPUT empty.c CONTENT "")
file(CONFIGURE OUTPUT exports CONTENT "{ global: nvPTXCompiler*; local: *; };")
add_library(gridlens_ptxas SHARED ${CMAKE_CURRENT_BINARY_DIR}/empty.c)
target_link_libraries(gridlens_ptxas PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,CUDA::nvptxcompiler_static>" stdc++ m)
target_link_options(gridlens_ptxas PRIVATE -s -Wl,--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports)
target_include_directories(gridlens_ptxas SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(gridlens_ptx PRIVATE gridlens_ptxas ${XXHASH_LIBRARY})
