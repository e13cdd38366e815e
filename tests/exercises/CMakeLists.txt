gridlens_tests(gridlens_grade libzip::zip)
add_dependencies(exercises_tests gridlens)
