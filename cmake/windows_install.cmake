# The folder that scripts/windows packs.
set(source ${PROJECT_SOURCE_DIR})
install(TARGETS gridlens gridlens_starter RUNTIME DESTINATION .)
install(FILES ${source}/packaging/windows/README.txt DESTINATION .)
install(DIRECTORY ${source}/assets ${source}/kernels ${source}/shaders ${data}/fonts ${data}/ptx
    DESTINATION share/gridlens PATTERN .* EXCLUDE PATTERN compiled EXCLUDE)
install(FILES ${source}/README.md DESTINATION share/doc/gridlens)
install(DIRECTORY ${source}/docs DESTINATION share/doc/gridlens)

install(CODE "
    set(environments [[${GRIDLENS_HOST_PREFIX}]])
    set(library_sources [[${GRIDLENS_LIBRARY_SOURCES}]])
    set(source_packages glfw3)
    set(compiled_in gcc_impl_win-64 mingw-w64-ucrt-x86_64-crt-git mingw-w64-ucrt-x86_64-headers-git)")
install(SCRIPT ${source}/cmake/library_notices.cmake)
file(GLOB licence ${GRIDLENS_HOST_PREFIX}/lib/python3.13/site-packages/glad-*.dist-info/LICENSE)
install(FILES ${licence} DESTINATION share/doc/gridlens/licences/glad)
