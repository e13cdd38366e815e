gridlens_layer(gridlens_engine CUDA::cudart_static)
