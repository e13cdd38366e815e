gridlens_layer(gridlens_binding gridlens_analysis gridlens_report)
if(EMSCRIPTEN)
    # wire.hpp takes any type apart by a pack of structured bindings, private members included.
    target_compile_options(gridlens_run PRIVATE -fno-access-control -Wno-c++26-extensions)
endif()
