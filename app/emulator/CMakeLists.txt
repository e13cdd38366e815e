gridlens_layer(gridlens_engine)
# A register's bytes are read as whatever type an instruction names, and each PTX operation rounds once, by itself.
target_compile_options(gridlens_emulator PRIVATE
    -fno-strict-aliasing -ffp-contract=off -fno-math-errno -fno-trapping-math
    $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic -fpeel-loops>)
