add_library(xcrypt-trace MODULE mappings.c plugin.c writer.c)
target_include_directories(xcrypt-trace SYSTEM PRIVATE ${QEMU_PLUGIN_INCLUDE_DIR})
target_compile_options(xcrypt-trace PRIVATE -O2 -Wall)
target_link_libraries(xcrypt-trace PRIVATE PkgConfig::GLIB)
set_target_properties(xcrypt-trace PROPERTIES
  C_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)
