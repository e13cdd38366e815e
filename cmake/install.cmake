option(GRIDLENS_BUNDLE "Install the libraries too, so that the program needs no conda environment" ON)

install(TARGETS gridlens RUNTIME DESTINATION bin)
if(GRIDLENS_TOOLCHAIN)
    install(TARGETS gridlens_stand_in ARCHIVE DESTINATION share/gridlens/lib)
    install(DIRECTORY app/stand_in/include DESTINATION share/gridlens)
endif()
install(DIRECTORY assets kernels shaders ${data}/fonts ${data}/ptx DESTINATION share/gridlens
    PATTERN .* EXCLUDE PATTERN compiled EXCLUDE)
install(FILES ${data}/nvcc-path DESTINATION share/gridlens)
install(FILES ${data}/viewer.html DESTINATION share/gridlens OPTIONAL) # From scripts/web.
install(FILES README.md DESTINATION share/doc/gridlens)
install(DIRECTORY docs DESTINATION share/doc/gridlens)

install(PROGRAMS packaging/desktop/gridlens-add-to-menu DESTINATION bin)
install(DIRECTORY packaging/desktop DESTINATION share/gridlens FILES_MATCHING PATTERN gridlens.*)
install(FILES packaging/desktop/gridlens.desktop DESTINATION share/applications)
install(FILES packaging/desktop/gridlens.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES packaging/desktop/gridlens.xml DESTINATION share/mime/packages)

set(search $ORIGIN/../lib/gridlens)
if(GRIDLENS_BUNDLE)
    # libGL and libEGL only pass calls on to the system's driver. The system's own come first; ours let the program
    # start where there are none. A RUNPATH holds for direct dependencies alone, hence the direct link to libGL.
    list(APPEND search /usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu /usr/lib64 /usr/lib $ORIGIN/../lib/gridlens/spare)
    find_library(GL_LIBRARY GL REQUIRED)
    target_link_options(gridlens PRIVATE LINKER:--enable-new-dtags,--push-state,--no-as-needed,${GL_LIBRARY},--pop-state)
else()
    list(APPEND search $ORIGIN/../lib)
endif()
set_target_properties(gridlens PROPERTIES INSTALL_RPATH "${search}")
set_target_properties(gridlens PROPERTIES INSTALL_REMOVE_ENVIRONMENT_RPATH ON)

# A recipe keeps the libraries and the compilers in two environments.
cmake_path(GET ZIP_LIBRARY PARENT_PATH libraries)
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compilers)
install(CODE "
    set(libraries [[${libraries}]])
    set(environments [[${libraries}/..]] [[${compilers}/..]])
    set(compiled_in imgui $<$<BOOL:${GRIDLENS_TOOLCHAIN}>:eigen>)
    set(program [[$<TARGET_FILE:gridlens>]])
    set(strip [[${CMAKE_STRIP}]])")
if(GRIDLENS_BUNDLE)
    install(SCRIPT cmake/bundle.cmake)
endif()
install(SCRIPT cmake/notices.cmake)
