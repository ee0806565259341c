# Lets `clang --target=riscv32-unknown-elf` build programs that run under qemu-riscv32.
set(triple riscv32-unknown-unknown-elf)
set(output_dir ${CMAKE_BINARY_DIR}/lib/${triple})

find_path(PICOLIBC_INCLUDE_DIR picolibc.h
  PATHS /usr/lib/picolibc/riscv64-unknown-elf/include REQUIRED)
# The default build is optimised for size and copies memory byte by byte, which would slow
# every baseline.
cmake_path(SET picolibc_dir NORMALIZE ${PICOLIBC_INCLUDE_DIR}/../lib/release/rv32im/ilp32)

find_program(RISCV_ELF_GCC riscv64-unknown-elf-gcc REQUIRED)
execute_process(
  COMMAND ${RISCV_ELF_GCC} -march=rv32im -mabi=ilp32 -print-libgcc-file-name
  OUTPUT_VARIABLE libgcc OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET libgcc PARENT_PATH libgcc_dir)

configure_file(clang.cfg.in ${CMAKE_BINARY_DIR}/bin/${triple}.cfg @ONLY)
configure_file(libc.ld.in ${output_dir}/libc.a @ONLY)
configure_file(libc.ld.in ${output_dir}/libm.a @ONLY)

# The host's Clang is a cross compiler too. Its flags for host code do not apply here.
set(CMAKE_C_FLAGS "")
add_library(rv32-runtime STATIC
  fdopen.c files.c open-streams.c process.c start.c streams.c syscall.c)
set_target_properties(rv32-runtime PROPERTIES
  OUTPUT_NAME linux
  ARCHIVE_OUTPUT_DIRECTORY ${output_dir}
  POSITION_INDEPENDENT_CODE OFF)
target_compile_options(rv32-runtime PRIVATE
  --target=${triple} -march=rv32im -mabi=ilp32 -O2 -idirafter${PICOLIBC_INCLUDE_DIR})
target_compile_definitions(rv32-runtime PRIVATE _DEFAULT_SOURCE)
