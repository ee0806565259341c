# The generated headers that the patch changes. All others come from Debian.

set(intrinsics ${PATCHED_LLVM}/llvm/include/llvm/IR/Intrinsics.td)
generate(include/llvm/IR/IntrinsicImpl.inc ${intrinsics} -gen-intrinsic-impl)
generate(include/llvm/IR/IntrinsicEnums.inc ${intrinsics} -gen-intrinsic-enums)
generate(include/llvm/IR/IntrinsicsXCrypt.h ${intrinsics} -gen-intrinsic-enums
         -intrinsic-prefix=xcrypt)
generate(include/llvm/TargetParser/RISCVTargetParserDef.inc ${RISCV_DIR}/RISCV.td
         -gen-riscv-target-def)
generate(include/clang/Options/Options.inc ${PATCHED_LLVM}/clang/include/clang/Options/Options.td
         -gen-opt-parser-defs)
generate(include/clang/Basic/BuiltinsRISCV.inc
         ${PATCHED_LLVM}/clang/include/clang/Basic/BuiltinsRISCV.td -gen-clang-builtins
         TOOL clang-tblgen)

# Every diagnostic holds the number of its group, and a new group moves those.
set(diagnostics ${PATCHED_LLVM}/clang/include/clang/Basic/Diagnostic.td)
foreach(part Analysis AST Comment Common CrossTU Driver Frontend InstallAPI Lex Parse Refactoring
             Sema Serialization Trap)
  generate(include/clang/Basic/Diagnostic${part}Kinds.inc ${diagnostics} -gen-clang-diags-defs
           -clang-component=${part} TOOL clang-tblgen)
endforeach()
generate(include/clang/Basic/DiagnosticGroups.inc ${diagnostics} -gen-clang-diag-groups
         TOOL clang-tblgen)

foreach(pair AsmMatcher:asm-matcher AsmWriter:asm-writer CompressInstEmitter:compress-inst-emitter
             InstrInfo:instr-info MCCodeEmitter:emitter
             MCPseudoLowering:pseudo-lowering MacroFusion:macro-fusion-pred
             RegisterBank:register-bank SDNodeInfo:sd-node-info RegisterInfo:register-info
             SearchableTables:searchable-tables SubtargetInfo:subtarget)
  string(REPLACE : ";" pair ${pair})
  list(POP_FRONT pair name action)
  generate(RISCV/RISCVGen${name}.inc ${RISCV_DIR}/RISCV.td -gen-${action})
endforeach()
generate(RISCV/RISCVGenDisassemblerTables.inc ${RISCV_DIR}/RISCV.td -gen-disassembler
         --specialize-decoders-per-bitwidth)
generate(RISCV/RISCVGenDAGISel.inc ${RISCV_DIR}/RISCV.td -gen-dag-isel -omit-comments)
generate(RISCV/RISCVGenGlobalISel.inc ${RISCV_DIR}/RISCVGISel.td -gen-global-isel)
foreach(stage O0PreLegalize PreLegalize PostLegalize)
  generate(RISCV/RISCVGen${stage}GICombiner.inc ${RISCV_DIR}/RISCVGISel.td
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
