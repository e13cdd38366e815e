# conda-forge's mingw-w64, which scripts/windows puts on PATH. It links Windows's own C library, the UCRT.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_FIND_USE_CMAKE_ENVIRONMENT_PATH OFF) # The environment's libraries are for Linux.
set(CMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH ON)
