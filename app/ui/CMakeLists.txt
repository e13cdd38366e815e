gridlens_layer(gridlens_lesson gridlens_report implot::implot)
