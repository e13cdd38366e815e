# rattler-build build --recipe packaging/conda --output-dir ../packages
package:
  name: gridlens
  version: 0.2.0

source:
  path: ../..

build:
  number: 0
  script:
    - >-
      cmake -S . -B build -G Ninja $CMAKE_ARGS -DGRIDLENS_BUNDLE=OFF
      -DGRIDLENS_NVCC=../../bin/nvcc
    - cmake --build build --parallel $CPU_COUNT
    - cmake --install build --strip

requirements:
  build:
    - gxx_linux-64 14.*
    - sysroot_linux-64 2.28.*
    - cuda-nvcc 13.0.*
    - cuda-version 13.0.*
    - cmake >=3.28
    - ninja
  host:
    - cuda-version 13.0.*
    - cuda-cudart-dev
    - cuda-profiler-api
    - libcurand-dev
    - eigen
    - imgui 1.92.3.*
    - libvulkan-headers
    - fast_float 8.*
    - glfw 3.*
    - glad 0.1.*
    - libgl-devel
    - libegl-devel
    - libopengl-devel
    - cli11 2.*
    - nlohmann_json 3.*
    - fmt 12.*
    - giflib
    - libpng
    - libjpeg-turbo 3.*
    - libzip
    - zlib
    - xxhash
    - font-ttf-ibm-plex-sans
    - font-ttf-source-code-pro
  run:
    # For users' own kernels and whole programs.
    - cuda-nvcc 13.0.*
    - cuda-version 13.0.*
    - cuda-profiler-api
    - libcurand-dev
    - gxx 14.*

tests:
  - script:
      - bash packaging/check/check gridlens
    files:
      source:
        - packaging/check/

about:
  summary: Runs an unmodified CUDA kernel and shows which block, warp, thread and SM did what
