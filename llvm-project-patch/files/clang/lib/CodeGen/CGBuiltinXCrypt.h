//===- CGBuiltinXCrypt.h - XCrypt builtins ----------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Emits the RISC-V XCrypt builtins.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_CGBUILTINXCRYPT_H
#define LLVM_CLANG_LIB_CODEGEN_CGBUILTINXCRYPT_H

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class IRBuilderBase;
class Type;
class Value;
} // namespace llvm

namespace clang::CodeGen {

/// Emits the call of an XCrypt builtin; returns null for any other builtin.
llvm::Value *emitXCryptBuiltin(llvm::IRBuilderBase &Builder, unsigned BuiltinID,
                               llvm::ArrayRef<llvm::Value *> Args,
                               llvm::Type *ResultType, unsigned XLen);

} // namespace clang::CodeGen

#endif // LLVM_CLANG_LIB_CODEGEN_CGBUILTINXCRYPT_H
