# For Windows 10 and later, as one file that needs no library but the system's.
enable_language(RC)
add_compile_definitions(_WIN32_WINNT=0x0A00)
# GCC cannot align Windows's stack to 32 bytes, yet spills AVX registers as if it had.
string(APPEND CMAKE_CXX_FLAGS " -Wa,-muse-unaligned-vector-move,-mbig-obj -DNOMINMAX -DWIN32_LEAN_AND_MEAN")
math(EXPR stack_bytes "8 << 20") # Of every thread, as on Linux.
add_link_options(-static LINKER:--stack,${stack_bytes},--no-insert-timestamp)
add_library(Threads::Threads INTERFACE IMPORTED)

include(cmake/libraries.cmake)
gridlens_library(glfw::glfw glfw3 HEADERS include
    FILES src/context.c src/init.c src/input.c src/monitor.c src/platform.c src/vulkan.c src/window.c src/null_*.c
        src/win32_*.c src/wgl_context.c src/egl_context.c src/osmesa_context.c)
target_compile_definitions(library_glfw_glfw PRIVATE _GLFW_WIN32 UNICODE)
gridlens_library(imgui::glfw imgui FILES backends/imgui_impl_glfw.cpp LINK imgui::imgui glfw::glfw)
add_library(glfw ALIAS library_imgui_glfw) # On Linux, ImGui's package holds its back ends.

# conda-forge's glad is a library for Linux, so its generator writes the loader here.
find_program(GLAD glad REQUIRED)
if(NOT EXISTS ${made}/glad/src/glad.c)
    execute_process(COMMAND ${GLAD} --quiet --reproducible --generator=c --api=gl=3.3 --profile=core --extensions=
        --no-loader --out-path=${made}/glad COMMAND_ERROR_IS_FATAL ANY)
endif()
add_library(library_glad STATIC ${made}/glad/src/glad.c)
target_include_directories(library_glad SYSTEM PUBLIC ${made}/glad/include)
add_library(glad::glad ALIAS library_glad)

# The driver's headers serve every system, and so does the PTX that this machine's nvcc makes of our own kernels.
find_program(CUDAToolkit_NVCC_EXECUTABLE nvcc REQUIRED)
find_path(CUDAToolkit_INCLUDE_DIRS cudaTypedefs.h HINTS ${GRIDLENS_HOST_PREFIX}/targets/x86_64-linux/include REQUIRED)
find_program(NVCC_HOST_COMPILER x86_64-conda-linux-gnu-g++ REQUIRED)
set(device_code_options -ccbin=${NVCC_HOST_COMPILER})
