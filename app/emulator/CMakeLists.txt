gridlens_layer(gridlens_engine gridlens_model)
# A register's bytes are read as whatever type an instruction names, and each PTX operation rounds once, by itself.
target_compile_options(gridlens_emulator PRIVATE
    -fno-strict-aliasing -ffp-contract=off -fno-trapping-math)
# The loops over lanes, which must be vectorised.
gridlens_vectorise(gridlens_emulator)
# Clang warns of each that it cannot, such as one that gathers.
target_compile_options(gridlens_emulator PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-error=pass-failed>)
