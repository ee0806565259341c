# Unpatched user-mode QEMU. It is built once, in the cache.

set(programs ${CMAKE_BINARY_DIR}/libexec/qemu-riscv64 ${CMAKE_BINARY_DIR}/libexec/qemu-riscv32)
add_custom_command(
  OUTPUT ${programs}
  COMMAND ${PYTHON} ${CMAKE_SOURCE_DIR}/cmake/build_qemu.py ${QEMU_SOURCE} ${VENV_DIR}/bin/python
          ${CMAKE_BINARY_DIR}/libexec
  DEPENDS ${CMAKE_SOURCE_DIR}/cmake/build_qemu.py ${QEMU_SOURCE}/VERSION
  COMMENT "Building QEMU"
  VERBATIM)
add_custom_target(qemu ALL DEPENDS ${programs})
