function(launcher path package_parent)
  configure_file(launcher.py.in ${path} @ONLY
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                     WORLD_READ WORLD_EXECUTE)
endfunction()

# The build tree runs the package from the source tree, so an edit needs no rebuild.
launcher(${CMAKE_BINARY_DIR}/bin/crypto-ext ${CMAKE_CURRENT_SOURCE_DIR})
launcher(${GENERATED}/installed/crypto-ext ../tools/crypto-ext)
