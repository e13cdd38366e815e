# For a browser and for Windows: the targets that linux.cmake finds on Linux, built from the Debian source packages
# that scripts/libraries.sh has unpacked, and from the conda packages that are headers alone.
include(ExternalProject)
set(GRIDLENS_LIBRARY_SOURCES $ENV{GRIDLENS_LIBRARY_SOURCES} CACHE PATH "Holds a folder for each Debian source package")
set(GRIDLENS_HOST_PREFIX $ENV{CONDA_PREFIX} CACHE PATH "The conda environment with the headers and the fonts")
set(made ${PROJECT_BINARY_DIR}/libraries)
file(MAKE_DIRECTORY ${made}/include)

# The environment's other headers are for Linux, so each is linked by itself.
foreach(header CLI fast_float fmt nlohmann xxhash.h)
    file(CREATE_LINK ${GRIDLENS_HOST_PREFIX}/include/${header} ${made}/include/${header} SYMBOLIC)
endforeach()
include_directories(SYSTEM ${made}/include)
foreach(target CLI11::CLI11 FastFloat::fast_float nlohmann_json::nlohmann_json)
    add_library(${target} INTERFACE IMPORTED)
endforeach()

# Makes a library of files in a package's folder; each is a pattern. Its warnings are not ours to mend.
function(gridlens_library target package)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "FILES;HEADERS;LINK")
    set(folder ${GRIDLENS_LIBRARY_SOURCES}/${package})
    string(REPLACE "::" "_" name library_${target})
    list(TRANSFORM arg_FILES PREPEND ${folder}/)
    list(TRANSFORM arg_HEADERS PREPEND ${folder}/)
    file(GLOB files ${arg_FILES})
    add_library(${name} STATIC EXCLUDE_FROM_ALL ${files})
    add_library(${target} ALIAS ${name})
    target_include_directories(${name} SYSTEM PUBLIC ${folder} ${arg_HEADERS})
    target_link_libraries(${name} PUBLIC ${arg_LINK})
    target_compile_options(${name} PRIVATE -w)
    set_target_properties(${name} PROPERTIES COMPILE_WARNING_AS_ERROR OFF EXPORT_COMPILE_COMMANDS OFF)
endfunction()

# The same for a package that must look at the target first, by its own CMake files; it installs the file `archive`.
function(gridlens_configured_library target package archive)
    ExternalProject_Add(library_${package} SOURCE_DIR ${GRIDLENS_LIBRARY_SOURCES}/${package} PREFIX ${made}/${package}
        CMAKE_ARGS --log-level=WARNING -Wno-dev -Wno-deprecated -DCMAKE_POLICY_VERSION_MINIMUM=3.5
            -DCMAKE_TOOLCHAIN_FILE=${CMAKE_TOOLCHAIN_FILE} -DCMAKE_INSTALL_PREFIX=${made}
            -DCMAKE_INSTALL_LIBDIR:PATH=lib -DCMAKE_BUILD_TYPE=Release "-DCMAKE_C_FLAGS=${CMAKE_C_FLAGS} -w"
            -DCMAKE_C_FLAGS_RELEASE=-O2 ${ARGN}
        INSTALL_BYPRODUCTS ${made}/lib/${archive} LOG_CONFIGURE ON LOG_BUILD ON LOG_INSTALL ON LOG_OUTPUT_ON_FAILURE ON)
    add_library(${target} STATIC IMPORTED)
    set_target_properties(${target} PROPERTIES IMPORTED_LOCATION ${made}/lib/${archive})
    add_dependencies(${target} library_${package})
endfunction()

add_library(fmt::fmt INTERFACE IMPORTED)
target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
add_library(xxHash::xxhash INTERFACE IMPORTED)
target_compile_definitions(xxHash::xxhash INTERFACE XXH_INLINE_ALL XXH_VECTOR=0)

gridlens_library(ZLIB::ZLIB zlib FILES adler32.c compress.c crc32.c deflate.c inf*.c trees.c uncompr.c zutil.c)
configure_file(${GRIDLENS_LIBRARY_SOURCES}/libpng1.6/scripts/pnglibconf.h.prebuilt ${made}/include/pnglibconf.h COPYONLY)
gridlens_library(PNG::PNG libpng1.6 FILES png.c pngerror.c pngget.c pngmem.c png[prsw]*.c pngtrans.c LINK ZLIB::ZLIB)
gridlens_library(GIF::GIF giflib FILES ?gif_lib.c gif_err.c gif_hash.c gifalloc.c openbsd-reallocarray.c quantize.c)
gridlens_library(imgui::imgui imgui HEADERS backends misc/cpp
    FILES imgui.cpp imgui_draw.cpp imgui_tables.cpp imgui_widgets.cpp backends/imgui_impl_opengl3.cpp misc/cpp/*.cpp)
target_compile_definitions(library_imgui_imgui PUBLIC IMGUI_DISABLE_DEBUG_TOOLS IMGUI_DISABLE_DEFAULT_SHELL_FUNCTIONS)

gridlens_configured_library(JPEG::JPEG libjpeg-turbo libjpeg.a -DENABLE_SHARED=OFF -DWITH_SIMD=OFF -DWITH_TURBOJPEG=OFF)
set(unused ENABLE_COMMONCRYPTO ENABLE_GNUTLS ENABLE_MBEDTLS ENABLE_OPENSSL ENABLE_WINDOWS_CRYPTO ENABLE_BZIP2 ENABLE_LZMA
    ENABLE_ZSTD BUILD_TOOLS BUILD_REGRESS BUILD_OSSFUZZ BUILD_EXAMPLES BUILD_DOC BUILD_SHARED_LIBS)
list(TRANSFORM unused REPLACE ".+" "-D\\0=OFF")
gridlens_configured_library(libzip::zip libzip libzip.a ${unused}
    -DZLIB_INCLUDE_DIR=${GRIDLENS_LIBRARY_SOURCES}/zlib -DZLIB_LIBRARY=$<TARGET_FILE:ZLIB::ZLIB>)
target_link_libraries(libzip::zip INTERFACE ZLIB::ZLIB)
target_compile_definitions(libzip::zip INTERFACE ZIP_STATIC)
