# Lets `clang --target=riscv32-unknown-elf` build programs that run under qemu-riscv32.
set(triple riscv32-unknown-unknown-elf)
set(output_dir ${CMAKE_BINARY_DIR}/lib/${triple})

cmake_path(GET LIBGCC_RV32 PARENT_PATH libgcc_dir)
configure_file(clang.cfg.in ${CMAKE_BINARY_DIR}/bin/${triple}.cfg @ONLY)
configure_file(libc.ld.in ${output_dir}/libc.a @ONLY)
configure_file(libc.ld.in ${output_dir}/libm.a @ONLY)
file(CONFIGURE OUTPUT ${output_dir}/crt0.o CONTENT
     "/* Clang links this name. _start is in the library, so that a program may bring its own. */\n")

# The flags for the host's code do not apply here.
set(CMAKE_C_COMPILER ${LLVM_TOOLS_BINARY_DIR}/clang)
set(CMAKE_C_FLAGS "")
add_library(rv32-runtime STATIC
  fdopen.c files.c open-streams.c process.c start.c streams.c syscall.c)
set_target_properties(rv32-runtime PROPERTIES
  OUTPUT_NAME linux
  ARCHIVE_OUTPUT_DIRECTORY ${output_dir}
  POSITION_INDEPENDENT_CODE OFF)
target_compile_options(rv32-runtime PRIVATE
  --target=${triple} -march=rv32im -mabi=ilp32 -O2
  -idirafter${RISCV_LIBRARIES}/${PICOLIBC}/include)
target_compile_definitions(rv32-runtime PRIVATE _DEFAULT_SOURCE)
