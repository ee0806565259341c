# The launcher runs the package from the source tree, so an edit needs no rebuild.
configure_file(launcher.py.in "${CMAKE_BINARY_DIR}/bin/crypto-ext" @ONLY
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                   WORLD_READ WORLD_EXECUTE)
