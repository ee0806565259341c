//===- CGXCryptBounds.h - Declared bounds of tables -------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A table can be copied on chip only if all of it exists. The optimiser's types
// prove nothing, so Clang notes what the source declared.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_CGXCRYPTBOUNDS_H
#define LLVM_CLANG_LIB_CODEGEN_CGXCRYPTBOUNDS_H

namespace llvm {
class Function;
class LoadInst;
} // namespace llvm

namespace clang::CodeGen {

/// If \p Load, just emitted, subscripts an array of fixed size in a struct,
/// attaches `!xcrypt.bounds !{i64 offset, i64 size}`: where the array lies, in
/// bytes, from the pointer to the struct. A trailing member may be allocated
/// shorter than it is declared, so of that only a whole row counts.
void recordXCryptBounds(llvm::LoadInst &Load);

/// Attaches `!xcrypt.row !{i64 size, !"function"}` to each load of \p F whose
/// last subscript is variable, in an array of that many bytes, and whose
/// address has no variable part but subscripts. It must therefore lie in a
/// global, or behind a parameter that never changes. A caller may compute a
/// parameter, so the latter holds only in the function that is named; for a
/// global the name is empty.
void recordXCryptRows(llvm::Function &F);

} // namespace clang::CodeGen

#endif // LLVM_CLANG_LIB_CODEGEN_CGXCRYPTBOUNDS_H
