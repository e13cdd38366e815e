# The scripts fetch only the groups that they need.
name: gridlens
channels:
  - conda-forge
dependencies:
  # run
  - gxx=14
  - sysroot_linux-64=2.28
  - cmake>=3.28
  - ninja
  - cuda-version=13.0
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-profiler-api
  - imgui=1.92.3
  - implot=0.17
  - glfw=3
  - glad=0.1
  - libgl-devel
  - libegl-devel
  - libopengl-devel
  - cli11=2
  - nlohmann_json=3
  - fmt=12
  - giflib
  - libpng
  - libjpeg-turbo=3
  - libzip
  - zlib
  - xxhash
  - font-ttf-ibm-plex-sans
  - font-ttf-source-code-pro
  # test
  - gtest
  # lint
  - clang-tools=22
  # fuzz
  - clang-22
