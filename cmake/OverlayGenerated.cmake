# The generated headers that the patch changes. All others come from Debian.

set(LLVM_TABLEGEN ${DEBIAN_LLVM}/bin/llvm-tblgen)

function(tablegen output input)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" TOOL "")
  if(NOT arg_TOOL)
    set(arg_TOOL ${LLVM_TABLEGEN})
  endif()
  set(output ${GENERATED}/${output})
  cmake_path(GET input PARENT_PATH input_dir)
  cmake_path(GET output PARENT_PATH output_dir)
  file(MAKE_DIRECTORY ${output_dir})
  # TableGen does not quote the names in its dependency file, and the checkout's may have a space.
  file(RELATIVE_PATH input_dir ${CMAKE_CURRENT_BINARY_DIR} ${input_dir})
  file(RELATIVE_PATH overlay ${CMAKE_CURRENT_BINARY_DIR} ${LLVM_OVERLAY})
  file(RELATIVE_PATH target ${CMAKE_CURRENT_BINARY_DIR} ${output})
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${arg_TOOL} ${arg_UNPARSED_ARGUMENTS} -I${input_dir} -I${overlay}/llvm/include
            -I${overlay}/clang/include ${input} -o ${target} -d ${target}.d --write-if-changed
    DEPENDS ${input}
    DEPFILE ${output}.d
    VERBATIM)
  set(generated_headers ${generated_headers} ${output} PARENT_SCOPE)
endfunction()

set(intrinsics ${LLVM_OVERLAY}/llvm/include/llvm/IR/Intrinsics.td)
tablegen(include/llvm/IR/IntrinsicImpl.inc ${intrinsics} -gen-intrinsic-impl)
tablegen(include/llvm/IR/IntrinsicEnums.inc ${intrinsics} -gen-intrinsic-enums)
tablegen(include/llvm/IR/IntrinsicsXCrypt.h ${intrinsics} -gen-intrinsic-enums
         -intrinsic-prefix=xcrypt)
tablegen(include/llvm/TargetParser/RISCVTargetParserDef.inc ${RISCV_DIR}/RISCV.td
         -gen-riscv-target-def)
tablegen(include/clang/Driver/Options.inc ${LLVM_OVERLAY}/clang/include/clang/Driver/Options.td
         -gen-opt-parser-defs)
tablegen(include/clang/Basic/BuiltinsRISCV.inc
         ${LLVM_OVERLAY}/clang/include/clang/Basic/BuiltinsRISCV.td -gen-clang-builtins
         TOOL ${DEBIAN_LLVM}/bin/clang-tblgen)

# Every diagnostic holds the number of its group, and a new group moves those.
set(diagnostics ${LLVM_OVERLAY}/clang/include/clang/Basic/Diagnostic.td)
foreach(part Analysis AST Comment Common CrossTU Driver Frontend InstallAPI Lex Parse Refactoring
             Sema Serialization)
  tablegen(include/clang/Basic/Diagnostic${part}Kinds.inc ${diagnostics} -gen-clang-diags-defs
           -clang-component=${part} TOOL ${DEBIAN_LLVM}/bin/clang-tblgen)
endforeach()
tablegen(include/clang/Basic/DiagnosticGroups.inc ${diagnostics} -gen-clang-diag-groups
         TOOL ${DEBIAN_LLVM}/bin/clang-tblgen)

foreach(pair AsmMatcher:asm-matcher AsmWriter:asm-writer CompressInstEmitter:compress-inst-emitter
             DisassemblerTables:disassembler InstrInfo:instr-info MCCodeEmitter:emitter
             MCPseudoLowering:pseudo-lowering MacroFusion:macro-fusion-pred
             RegisterBank:register-bank RegisterInfo:register-info
             SearchableTables:searchable-tables SubtargetInfo:subtarget)
  string(REPLACE : ";" pair ${pair})
  list(POP_FRONT pair name action)
  tablegen(RISCV/RISCVGen${name}.inc ${RISCV_DIR}/RISCV.td -gen-${action})
endforeach()
tablegen(RISCV/RISCVGenDAGISel.inc ${RISCV_DIR}/RISCV.td -gen-dag-isel -omit-comments)
tablegen(RISCV/RISCVGenGlobalISel.inc ${RISCV_DIR}/RISCVGISel.td -gen-global-isel)
foreach(stage O0PreLegalize PreLegalize PostLegalize)
  tablegen(RISCV/RISCVGen${stage}GICombiner.inc ${RISCV_DIR}/RISCVGISel.td
           -gen-global-isel-combiner -combiners=RISCV${stage}rCombiner)
endforeach()
add_custom_target(generated-headers DEPENDS ${generated_headers})

# Debian's configuration, but for one definition.
function(reconfigure header macro value)
  file(READ ${DEBIAN_LLVM}/include/${header} text)
  string(REGEX REPLACE "(#define ${macro}) [^\n]*" "\\1 \"${value}\"" text "${text}")
  file(CONFIGURE OUTPUT ${GENERATED}/include/${header} CONTENT "${text}" @ONLY)
endfunction()

reconfigure(llvm/Config/llvm-config.h LLVM_DEFAULT_TARGET_TRIPLE riscv64-unknown-linux-gnu)
reconfigure(clang/Config/config.h CLANG_DEFAULT_LINKER lld)
# Debian does not ship LLVM's private configuration; Host.cpp needs this much of it.
file(CONFIGURE OUTPUT ${GENERATED}/include/llvm/Config/config.h
     CONTENT "#define HAVE_UNISTD_H 1\n")

set(TOOL_NAME clang)
configure_file(${LLVM_SOURCE}/llvm/cmake/modules/llvm-driver-template.cpp.in
               ${GENERATED}/clang-driver.cpp @ONLY)
