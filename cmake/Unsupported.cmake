# Makes the flags that cannot work say why, where the linker would only list what it lacks.
#
# The stand-ins are linker scripts, which have to define all that would otherwise be undefined.

set(rv64 ${CLANG_RESOURCE_DIR}/lib/riscv64-unknown-linux-gnu)
# The linker looks here after the user's own directories.
set(rv32 ${CLANG_RESOURCE_DIR}/lib/riscv32-unknown-unknown-elf)
set(fail [[__unsupported_@name@ = ASSERT(0, "@reason@")]])

set(sanitizer_symbols)
foreach(file asan/asan_interface.inc sanitizer_common/sanitizer_coverage_interface.inc
             tsan/rtl/tsan_interface.h)
  file(READ ${LLVM_SOURCE}/compiler-rt/lib/${file} interface)
  string(REGEX MATCHALL "__(asan|tsan|sanitizer_cov)_[a-zA-Z0-9_]+" names "${interface}")
  list(APPEND sanitizer_symbols ${names})
endforeach()
list(REMOVE_DUPLICATES sanitizer_symbols)

# refuse_files(NAME REASON FILES... [BESIDE FILES...]): a link that reads one of the first files
# fails. The others are only ever linked beside one of those.
function(refuse_files name reason)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" BESIDE)
  list(TRANSFORM sanitizer_symbols REPLACE "(.+)" "PROVIDE(\\1 = 0)" OUTPUT_VARIABLE provided)
  list(JOIN provided ";\n" provided)
  foreach(file ${arg_UNPARSED_ARGUMENTS})
    file(CONFIGURE OUTPUT ${file} CONTENT "${fail};\n${provided};\n" @ONLY)
  endforeach()
  foreach(file ${arg_BESIDE})
    file(CONFIGURE OUTPUT ${file} CONTENT "/* Empty. */\n")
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
             ${rt}.tsan.a ${rt}.hwasan.a ${rt}.safestack.a ${rt}.scudo_standalone.a ${rt}.fuzzer.a
             BESIDE ${rt}.tsan_cxx.a ${rt}.hwasan_cxx.a ${rt}.scudo_standalone_cxx.a
                    ${rt}.fuzzer_interceptors.a)
refuse_files(shared "the sanitizers' libraries are only static: leave out -shared-libsan"
             ${rt}.asan.so ${rt}.ubsan_standalone.so BESIDE ${rt}.asan-preinit.a)

# RV32

refuse_files(cxx "Debian has no C++ library for RV32: use -nostdlib++ -fno-exceptions -fno-rtti"
             ${rv32}/libc++.a BESIDE ${rv32}/libc++abi.a ${rv32}/libunwind.a)

file(READ ${LLVM_SOURCE}/compiler-rt/lib/ubsan/ubsan_interface.inc interface)
string(REGEX MATCHALL "__ubsan_handle_[a-z0-9_]+" handlers "${interface}")
list(TRANSFORM handlers APPEND _minimal OUTPUT_VARIABLE minimal)
list(TRANSFORM minimal REPLACE "_v1" "")
list(TRANSFORM minimal REPLACE "_abort_minimal" "_minimal_abort")

set(script "")
refuse_symbols(undefined "RV32 has no library for -fsanitize=undefined: add -fsanitize-trap"
               ${handlers} ${minimal})
refuse_symbols(sanitizer "RV32 has no sanitizer libraries: build for RV64"
               ${sanitizer_symbols} __sancov_lowest_stack)
refuse_symbols(coverage "RV32 has no library for coverage or profiles: build for RV64"
               llvm_gcov_init llvm_gcda_start_file llvm_gcda_emit_function llvm_gcda_emit_arcs
               llvm_gcda_summary_info llvm_gcda_end_file __llvm_profile_runtime)
file(CONFIGURE OUTPUT ${rv32}/unsupported.ld CONTENT "${script}")
