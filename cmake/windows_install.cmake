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
    set(compiled_in gcc_impl_win-64 mingw-w64-ucrt-x86_64-crt-git mingw-w64-ucrt-x86_64-headers-git)")
install(SCRIPT ${source}/cmake/notices.cmake)
install(SCRIPT ${source}/cmake/windows_notices.cmake)
