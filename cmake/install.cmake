install(TARGETS gridlens)
