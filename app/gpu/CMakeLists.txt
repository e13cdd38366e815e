gridlens_layer(gridlens_engine CUDA::cudart_static)
file(GLOB device_code cuda/*.cu)
set_source_files_properties(${device_code} PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
