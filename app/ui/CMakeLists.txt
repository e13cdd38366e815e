gridlens_layer(gridlens_lesson implot::implot glfw)
target_compile_definitions(gridlens_ui PUBLIC GLFW_INCLUDE_NONE)
