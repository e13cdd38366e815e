# For a browser. Vectors and exceptions are WebAssembly's own, which every browser since 2023 has.
set(target_flags "-msimd128 -fwasm-exceptions")
string(APPEND CMAKE_C_FLAGS " ${target_flags}")
string(APPEND CMAKE_CXX_FLAGS " ${target_flags} -fexperimental-library") # For stop tokens.
include(cmake/libraries.cmake)
target_compile_definitions(library_imgui_imgui PUBLIC IMGUI_IMPL_OPENGL_ES3)

# A page from file:// has no threads, and OpenGL needs no loader.
add_library(Threads::Threads INTERFACE IMPORTED)
add_library(glad::glad INTERFACE IMPORTED)

# With vectors, xxhash.h comes to include this header inside an extern "C".
target_compile_options(xxHash::xxhash INTERFACE "SHELL:-include emscripten.h")
