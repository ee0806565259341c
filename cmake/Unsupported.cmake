# Makes the flags that cannot work say why, where the linker would only list what it lacks.
#
# The stand-ins are linker scripts. LLD evaluates an assignment before it looks for undefined
# symbols, and again in each pass, so `x = ASSERT(x, "why") | 1` speaks first and only once.

set(rv64 ${CLANG_RESOURCE_DIR}/lib/riscv64-unknown-linux-gnu)
# The linker looks here after the user's own directories.
set(rv32 ${CLANG_RESOURCE_DIR}/lib/riscv32-unknown-unknown-elf)
set(fail [[__unsupported_@name@ = ASSERT(__unsupported_@name@, "@reason@") | 1]])

# refuse_files(NAME REASON FILES...): a link that reads one of the files fails.
function(refuse_files name reason)
  foreach(file ${ARGN})
    file(CONFIGURE OUTPUT ${file} CONTENT "${fail};\n" @ONLY)
  endforeach()
endfunction()

# refuse_symbols(NAME REASON SYMBOLS...) appends to `script`: a link that needs one of the
# symbols fails, unless the program defines it.
function(refuse_symbols name reason)
  string(CONFIGURE "${script}PROVIDE(${fail});\n" script @ONLY)
  foreach(symbol ${ARGN})
    string(APPEND script "PROVIDE(${symbol} = __unsupported_${name});\n")
  endforeach()
  set(script "${script}" PARENT_SCOPE)
endfunction()

# RV64

set(rt ${rv64}/libclang_rt)
refuse_files(leak "-fsanitize=leak needs ptrace, which QEMU does not offer" ${rt}.lsan.a)
refuse_files(sanitizer "only the libraries of -fsanitize=address and =undefined are built"
             ${rt}.tsan.a ${rt}.tsan_cxx.a ${rt}.hwasan.a ${rt}.hwasan_cxx.a ${rt}.safestack.a
             ${rt}.scudo_standalone.a ${rt}.scudo_standalone_cxx.a
             ${rt}.fuzzer.a ${rt}.fuzzer_interceptors.a)
refuse_files(shared "the sanitizers' libraries are only static: leave out -shared-libsan"
             ${rt}.asan.so ${rt}.asan-preinit.a ${rt}.ubsan_standalone.so)

# RV32

refuse_files(cxx "Debian has no C++ library for RV32: use -nostdlib++ -fno-exceptions -fno-rtti"
             ${rv32}/libc++.a ${rv32}/libc++abi.a ${rv32}/libunwind.a)

file(READ ${LLVM_SOURCE}/compiler-rt/lib/ubsan/ubsan_interface.inc interface)
string(REGEX MATCHALL "__ubsan_handle_[a-z0-9_]+" handlers "${interface}")
list(TRANSFORM handlers APPEND _minimal OUTPUT_VARIABLE minimal)
list(TRANSFORM minimal REPLACE "_v1" "")
list(TRANSFORM minimal REPLACE "_abort_minimal" "_minimal_abort")

set(script "")
refuse_symbols(undefined "RV32 has no library for -fsanitize=undefined: add -fsanitize-trap"
               ${handlers} ${minimal})
refuse_symbols(sanitizer "RV32 has no sanitizer libraries: build for RV64"
               __asan_init __tsan_init __sanitizer_cov_8bit_counters_init)
refuse_symbols(coverage "RV32 has no library for coverage or profiles: build for RV64"
               llvm_gcov_init __llvm_profile_runtime)
file(CONFIGURE OUTPUT ${rv32}/unsupported.ld CONTENT "${script}")
