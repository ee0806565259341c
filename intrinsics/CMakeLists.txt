configure_file(xcrypt.h ${CLANG_RESOURCE_DIR}/include/xcrypt.h COPYONLY)
