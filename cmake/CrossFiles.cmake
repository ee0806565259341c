# What other projects' builds are pointed at. The files name no absolute path of ours, so the
# same ones serve in the build tree and wherever they are installed.

function(cross_files xlen triple cmake_system meson_system)
  set(share ${CMAKE_BINARY_DIR}/share)
  list(JOIN ARGN " " cxx_flags)
  list(JOIN ARGN "', '" meson_cxx_flags)
  configure_file(cmake/cross/toolchain.cmake.in ${share}/crypto-ext/rv${xlen}.cmake @ONLY)

  # Meson's @DIRNAME@, in pieces so that CMake does not expand it.
  string(CONCAT command @ DIRNAME @ /../../bin/crypto-ext)
  set(needs "This needs Meson 1.3. For an older one, take ../meson/cross/crypto-ext-rv${xlen}.")
  configure_file(cmake/cross/meson.ini.in ${share}/crypto-ext/rv${xlen}.ini @ONLY)

  set(command crypto-ext)
  set(needs "This needs crypto-ext on the PATH.")
  configure_file(cmake/cross/meson.ini.in ${share}/meson/cross/crypto-ext-rv${xlen} @ONLY)
endfunction()

cross_files(64 riscv64-linux-gnu Linux linux -mcrypto-ext)
# There is no C++ library for RV32.
cross_files(32 riscv32-unknown-elf Generic none
            -mcrypto-ext -nostdlib++ -fno-exceptions -fno-rtti -fno-threadsafe-statics)
