# libLLVM and libclang-cpp, with Debian's names and ABI (RTTI on, assertions off).

add_library(llvm-headers INTERFACE)
add_dependencies(llvm-headers generated-headers)
target_include_directories(llvm-headers SYSTEM INTERFACE
  ${GENERATED}/include ${PATCHED_LLVM}/llvm/include ${PATCHED_LLVM}/clang/include
  ${DEBIAN_LLVM}/include ${GENERATED}/RISCV)
target_include_directories(llvm-headers INTERFACE ${RISCV_DIR})
target_compile_definitions(llvm-headers INTERFACE
  NDEBUG _GNU_SOURCE __STDC_CONSTANT_MACROS __STDC_FORMAT_MACROS __STDC_LIMIT_MACROS)
target_compile_options(llvm-headers INTERFACE
  -fno-exceptions -funwind-tables -fno-semantic-interposition -fvisibility-inlines-hidden
  -ffunction-sections -fdata-sections)

# overlay_objects(NAME [OURS] SOURCES...): upstream's files are built for a quick build, ours
# for quick code and with warnings.
function(overlay_objects name)
  cmake_parse_arguments(PARSE_ARGV 1 arg OURS "" "")
  add_library(${name} OBJECT ${arg_UNPARSED_ARGUMENTS})
  set_property(GLOBAL APPEND PROPERTY OVERLAY_SOURCES ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE llvm-headers)
  if(arg_OURS)
    target_compile_options(${name} PRIVATE -O2 -Wall -Wextra -Wno-unused-parameter
                           -Wno-deprecated-declarations) # libstdc++ 12 warns of itself.
  else()
    target_compile_options(${name} PRIVATE -O1 -w)
  endif()
endfunction()

# Recompiles some members of the Debian archive `name`, whose sources are in `directory`.
# Appends to <library>_objects and replaces the archive in <library>_archives.
function(replace_members library name directory)
  set(original ${DEBIAN_LLVM}/lib/lib${name}.a)
  set(trimmed ${CMAKE_BINARY_DIR}/archives/lib${name}.a)
  list(TRANSFORM ARGN PREPEND ${PATCHED_LLVM}/${directory}/ OUTPUT_VARIABLE sources)
  list(TRANSFORM ARGN REPLACE "^(.*/)?(.+)$" "\\2.o" OUTPUT_VARIABLE members)
  overlay_objects(${name} ${sources})
  target_include_directories(${name} PRIVATE ${PATCHED_LLVM}/${directory})
  if(library STREQUAL clang)
    target_compile_options(${name} PRIVATE -fno-strict-aliasing)
  endif()
  add_custom_command(
    OUTPUT ${trimmed}
    COMMAND ${CMAKE_COMMAND} -E copy ${original} ${trimmed}
    COMMAND ${DEBIAN_LLVM}/bin/llvm-ar d ${trimmed} ${members}
    DEPENDS ${original} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM)
  list(REMOVE_ITEM ${library}_archives ${original})
  set(${library}_archives ${${library}_archives} ${trimmed} PARENT_SCOPE)
  set(${library}_objects ${${library}_objects} ${name} PARENT_SCOPE)
endfunction()

function(overlay_library name library)
  list(TRANSFORM ${library}_objects REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>" OUTPUT_VARIABLE objects)
  add_custom_target(${name}-archives DEPENDS ${${library}_archives})
  add_library(${name} SHARED ${objects})
  add_dependencies(${name} ${name}-archives)
  set_target_properties(${name} PROPERTIES SOVERSION ${LLVM_SOVERSION} LINK_DEPENDS "${${library}_archives}")
  target_link_libraries(${name} PRIVATE
    -Wl,--whole-archive ${${library}_archives} -Wl,--no-whole-archive)
  target_link_options(${name} PRIVATE
    -Wl,-z,defs,-z,nodelete,-Bsymbolic-functions,--gc-sections,--build-id)
endfunction()

# libLLVM

execute_process(COMMAND ${DEBIAN_LLVM}/bin/llvm-config --link-static --libnames all
                OUTPUT_VARIABLE llvm_archives COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(llvm_archives UNIX_COMMAND ${llvm_archives})
list(FILTER llvm_archives EXCLUDE REGEX "LLVMRISCV|LLVMTableGen")
list(TRANSFORM llvm_archives PREPEND ${DEBIAN_LLVM}/lib/)

file(GLOB_RECURSE riscv_sources RELATIVE ${LLVM_SOURCE} ${LLVM_SOURCE}/llvm/lib/Target/RISCV/*.cpp)
list(TRANSFORM riscv_sources PREPEND ${PATCHED_LLVM}/)
overlay_objects(riscv ${riscv_sources})

include(passes/Sources.cmake)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS passes/Sources.cmake)
file(GLOB_RECURSE riscv_new_sources ${NEW_FILES}/llvm/lib/Target/RISCV/*.cpp)
overlay_objects(riscv-xcrypt OURS ${riscv_new_sources} ${xcrypt_pass_sources})
set_target_properties(riscv riscv-xcrypt PROPERTIES CXX_VISIBILITY_PRESET hidden)

file(GLOB parser_new_sources ${NEW_FILES}/llvm/lib/TargetParser/*.cpp)
overlay_objects(parser-xcrypt OURS ${parser_new_sources})
set(llvm_objects riscv parser-xcrypt)

replace_members(llvm LLVMTargetParser llvm/lib/TargetParser
                Host.cpp RISCVISAInfo.cpp RISCVTargetParser.cpp)
replace_members(llvm LLVMCore llvm/lib/IR Intrinsics.cpp)
replace_members(llvm LLVMBitReader llvm/lib/Bitcode/Reader BitcodeReader.cpp)
replace_members(llvm LLVMTransformUtils llvm/lib/Transforms/Utils Local.cpp)
replace_members(llvm LLVMMCA llvm/lib/MCA InstrBuilder.cpp)
replace_members(llvm LLVMObjCopy llvm/lib/ObjCopy ELF/ELFObjcopy.cpp)
replace_members(llvm LLVMSelectionDAG llvm/lib/CodeGen/SelectionDAG
                SelectionDAGDumper.cpp SelectionDAGISel.cpp)
replace_members(llvm LLVMCodeGen llvm/lib/CodeGen MachineOperand.cpp MachineVerifier.cpp)

# The passes keep their assertions, and those of the LLVM code that they inline. Class layouts
# still follow Debian's LLVM_ENABLE_ABI_BREAKING_CHECKS. The linker takes the first copy of an
# inline function, so with the passes last no other code gets one that asserts.
set_source_files_properties(${xcrypt_pass_sources} PROPERTIES COMPILE_OPTIONS -UNDEBUG)
# -debug and -debug-only exist only if this file has assertions too.
replace_members(llvm LLVMSupport llvm/lib/Support Debug.cpp)
target_compile_options(LLVMSupport PRIVATE -UNDEBUG)
list(REMOVE_ITEM llvm_objects LLVMSupport)
add_library(riscv-xcrypt-archive STATIC $<TARGET_OBJECTS:riscv-xcrypt>
                                        $<TARGET_OBJECTS:LLVMSupport>)
list(APPEND llvm_archives $<TARGET_FILE:riscv-xcrypt-archive>)

overlay_library(LLVM llvm)
file(CONFIGURE OUTPUT ${GENERATED}/llvm.map CONTENT "LLVM_${LLVM_SOVERSION} { global: *; };\n")
target_link_options(LLVM PRIVATE "-Wl,--version-script=${GENERATED}/llvm.map")
target_link_libraries(LLVM PRIVATE edit ffi xml2 z z3 zstd)

# For the project's own programs.
add_library(llvm-api INTERFACE)
target_link_libraries(llvm-api INTERFACE llvm-headers LLVM)

# Debian's headers of MLIR are beside LLVM's.
set(MLIR_INCLUDE_DIRS ${DEBIAN_LLVM}/include)
add_library(mlir-api INTERFACE)
# libLLVM hides the analyses, so their objects are linked a second time.
add_library(xcrypt-analyses STATIC
  "$<FILTER:$<TARGET_OBJECTS:riscv-xcrypt>,INCLUDE,passes/Analysis/>")
set_target_properties(xcrypt-analyses PROPERTIES LINKER_LANGUAGE CXX)

# libclang-cpp

set(clang_archives
  APINotes AST ASTMatchers Analysis AnalysisFlowSensitive AnalysisFlowSensitiveModels
  AnalysisLifetimeSafety AnalysisScalable Basic CodeGen CrossTU DependencyScanning DirectoryWatcher
  DynamicASTMatchers Edit ExtractAPI Format Frontend FrontendTool Index IndexSerialization
  InstallAPI Interpreter Lex Options Parse Rewrite RewriteFrontend Sema Serialization
  StaticAnalyzerCheckers StaticAnalyzerCore StaticAnalyzerFrontend Support Tooling ToolingASTDiff
  ToolingCore ToolingInclusions ToolingInclusionsStdlib ToolingRefactoring ToolingSyntax
  Transformer)
list(TRANSFORM clang_archives REPLACE "(.+)" "${DEBIAN_LLVM}/lib/libclang\\1.a")

file(GLOB_RECURSE driver_sources ${PATCHED_LLVM}/clang/lib/Driver/*.cpp)
overlay_objects(clangDriver ${driver_sources})
target_include_directories(clangDriver PRIVATE ${PATCHED_LLVM}/clang/lib/Driver)
target_compile_options(clangDriver PRIVATE -fno-strict-aliasing)

file(GLOB_RECURSE clang_new_sources ${NEW_FILES}/clang/*.cpp)
overlay_objects(clang-xcrypt OURS ${clang_new_sources})
set(clang_objects clangDriver clang-xcrypt)

replace_members(clang clangBasic clang/lib/Basic CLWarnings.cpp DiagnosticIDs.cpp Targets/RISCV.cpp)
replace_members(clang clangSema clang/lib/Sema ParsedAttr.cpp SemaRISCV.cpp)
replace_members(clang clangCodeGen clang/lib/CodeGen
                CGExpr.cpp CGExprScalar.cpp CodeGenAction.cpp CodeGenFunction.cpp
                TargetBuiltins/RISCV.cpp)
replace_members(clang clangFrontend clang/lib/Frontend CompilerInvocation.cpp)
replace_members(clang clangOptions clang/lib/Options DriverOptions.cpp OptionUtils.cpp)
replace_members(clang clangFrontendTool clang/lib/FrontendTool ExecuteCompilerInvocation.cpp)
replace_members(clang clangInterpreter clang/lib/Interpreter Interpreter.cpp)
replace_members(clang clangTooling clang/lib/Tooling
                InterpolatingCompilationDatabase.cpp Tooling.cpp)

overlay_library(clang-cpp clang)
target_link_libraries(clang-cpp PRIVATE LLVM)
