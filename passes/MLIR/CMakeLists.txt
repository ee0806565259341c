# The xcrypt dialect, against Debian's MLIR and the patched libLLVM.

set(generated_headers)
foreach(entry Ops:XCryptDialect.h:dialect-decls Ops:XCryptDialect.cpp:dialect-defs
              Ops:XCryptAttributes.h:attrdef-decls Ops:XCryptAttributes.cpp:attrdef-defs
              Ops:XCryptOps.h:op-decls Ops:XCryptOps.cpp:op-defs
              "Passes:XCryptPasses.h:pass-decls:-name=XCrypt")
  string(REPLACE : ";" entry ${entry})
  list(POP_FRONT entry input output action)
  tablegen(MLIR/${output}.inc ${CMAKE_CURRENT_SOURCE_DIR}/${input}.td -gen-${action} ${entry}
           -I${DEBIAN_LLVM}/include TOOL ${DEBIAN_LLVM}/bin/mlir-tblgen)
endforeach()
# A test compares docs/mlir-operations.md with this.
tablegen(MLIR/mlir-operations.md ${CMAKE_CURRENT_SOURCE_DIR}/Ops.td -gen-dialect-doc
         -I${DEBIAN_LLVM}/include TOOL ${DEBIAN_LLVM}/bin/mlir-tblgen)
add_custom_target(xcrypt-mlir-generated DEPENDS ${generated_headers})

# libLLVM hides the analyses, so their objects are linked a second time.
add_library(xcrypt-analyses STATIC
  "$<FILTER:$<TARGET_OBJECTS:riscv-xcrypt>,INCLUDE,passes/Analysis/>")
set_target_properties(xcrypt-analyses PROPERTIES LINKER_LANGUAGE CXX)

# Also the plugin. mlir-opt contains MLIR, so this must not bring in libMLIR.
add_library(XCryptMLIR SHARED
  ConvertToLLVM.cpp
  Dialect.cpp
  Expand.cpp
  Pipeline.cpp
  Plugin.cpp
  Raise.cpp
  RaiseFromShadow.cpp
  Shadow.cpp
  Simplify.cpp)
add_dependencies(XCryptMLIR xcrypt-mlir-generated)
target_include_directories(XCryptMLIR SYSTEM PUBLIC ${GENERATED}/MLIR)
target_compile_options(XCryptMLIR PUBLIC -O1 -Wall -Wno-deprecated-declarations)
target_link_libraries(XCryptMLIR PRIVATE xcrypt-analyses PUBLIC llvm-api)

foreach(program xcrypt-opt xcrypt-translate)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE XCryptMLIR ${DEBIAN_LLVM}/lib/libMLIR.so)
  set_property(TARGET ${program} APPEND PROPERTY INSTALL_RPATH ${DEBIAN_LLVM}/lib)
endforeach()
target_link_libraries(xcrypt-opt PRIVATE ${DEBIAN_LLVM}/lib/libMLIRCAPIRegisterEverything.a)
