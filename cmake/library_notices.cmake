# notices.cmake for a browser and for Windows: adds the licences of the libraries that libraries.cmake builds, and of
# the further `source_packages`.
include(${CMAKE_CURRENT_LIST_DIR}/notices.cmake)
set(index "\nIt also holds these, built from Debian's source packages.\n")
foreach(package giflib imgui libjpeg-turbo libpng1.6 libzip zlib ${source_packages})
    set(folder ${library_sources}/${package})
    file(GLOB texts ${folder}/LICENSE* ${folder}/COPYING ${folder}/README.ijg)
    file(INSTALL ${folder}/debian/copyright ${texts} DESTINATION "${notices}/${package}" FOLLOW_SYMLINK_CHAIN)
    file(STRINGS ${folder}/debian/changelog newest LIMIT_COUNT 1)
    string(REGEX REPLACE " \\((.*)\\).*" " \\1" newest "${newest}")
    string(APPEND index "\n${newest}")
endforeach()
string(APPEND index "\n\nThis software is based in part on the work of the Independent JPEG Group.\n")
file(APPEND "$ENV{DESTDIR}${notices}/index.txt" "${index}")
