gridlens_layer(gridlens_engine)
target_link_libraries(gridlens_toolchain PRIVATE ${XXHASH_LIBRARY})
