gridlens_layer(gridlens_lesson)
target_link_libraries(gridlens_grade PRIVATE libzip::zip)
