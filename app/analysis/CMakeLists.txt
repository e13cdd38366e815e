gridlens_layer(gridlens_emulator gridlens_capture)
gridlens_vectorise(gridlens_analysis)  # Loops over lanes and whole buffers.
