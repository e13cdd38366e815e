gridlens_layer(gridlens_engine)
target_include_directories(gridlens_gpu SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(gridlens_gpu PRIVATE ${CMAKE_DL_LIBS})
gridlens_device_code(gridlens_gpu cuda/own_kernels.cu)
