gridlens_layer(gridlens_ptx gridlens_capture)
gridlens_vectorise(gridlens_model)  # Loops over lanes.
