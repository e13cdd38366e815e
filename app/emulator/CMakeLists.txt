gridlens_layer(gridlens_engine)
# A register's bytes are read as whatever type an instruction names, and each PTX operation rounds once, by itself.
target_compile_options(gridlens_emulator PRIVATE
    -fno-strict-aliasing -ffp-contract=off -fno-math-errno -fno-trapping-math)
# These hold the loops over lanes, which must be vectorised.
file(GLOB handlers instructions/*.cpp)
set_source_files_properties(${handlers} decode/builder.cpp decode/lowering.cpp
    machine/access.cpp machine/simd.cpp machine/writer_map.cpp PROPERTIES COMPILE_OPTIONS -O3)
