gridlens_layer(gridlens_capture imgui::imgui glad::glad)
target_compile_definitions(gridlens_render PUBLIC IMGUI_DEFINE_MATH_OPERATORS)
target_link_libraries(gridlens_render PRIVATE GIF::GIF ${CMAKE_DL_LIBS})
