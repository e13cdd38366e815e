gridlens_layer(gridlens_lesson implot::implot)
