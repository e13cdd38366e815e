# What the builds for a browser and for Windows need besides the group 'common' of environment.yml. Each group gets an
# environment of its own: emscripten's package asks for an older binaryen than emscripten can use.
dependencies:
  # web
  - emscripten=4.0.9
  - python=3.13
  # binaryen
  - binaryen=121
  # windows
  - gxx_win-64=14
  - python=3.13
  - pip
