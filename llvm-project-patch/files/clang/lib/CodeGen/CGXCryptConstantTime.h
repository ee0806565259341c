//===- CGXCryptConstantTime.h - The front end's part ------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the check of constant-time mode needs to know of the source.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_CGXCRYPTCONSTANTTIME_H
#define LLVM_CLANG_LIB_CODEGEN_CGXCRYPTCONSTANTTIME_H

#include "clang/Basic/SourceLocation.h"

namespace llvm {
class Function;
class Value;
} // namespace llvm

namespace clang {
class DiagnosticsEngine;
class Expr;
class TargetInfo;

namespace CodeGen {

bool isConstantTimeMode(const TargetInfo &Target);

/// Annotates \p V, which has just been read from \p E or returned by it, with
/// the name that warnings and the list of public values use. Returns \p V.
llvm::Value *nameDataSource(llvm::Value *V, const Expr *E,
                            const TargetInfo &Target);

/// Records on \p F what the diagnostic options say at \p Where, for a code
/// generator that runs in the linker.
void recordConstantTimeLevels(llvm::Function &F, SourceLocation Where,
                              const DiagnosticsEngine &Diags);

} // namespace CodeGen
} // namespace clang

#endif // LLVM_CLANG_LIB_CODEGEN_CGXCRYPTCONSTANTTIME_H
