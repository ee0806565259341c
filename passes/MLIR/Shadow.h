//===- Shadow.h - A function's arithmetic in LLVM IR ------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The bit flow and the mulmod prover read LLVM IR. So that they exist once, a
// function's integer arithmetic is copied into a single block for them to
// study. It is never executed.
//
//   - Whatever is not plain arithmetic becomes a load of an unknown value.
//   - A result of scf.if becomes a select between the values of both arms.
//   - An index is its low 32 bits, which are the same on every target.
//   - A value is stored if anything that was not copied exactly uses it, so
//     that all its bits count as demanded.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_MLIR_SHADOW_H
#define XCRYPT_MLIR_SHADOW_H

#include "mlir/IR/Value.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/NoFolder.h"

namespace mlir::xcrypt {

/// Does not follow changes to the function. Its answers hold for the values
/// that have not been replaced.
class Shadow {
public:
  explicit Shadow(Operation *Function);

  llvm::Function &getFunction() { return *F; }

  /// Null if the arithmetic never mentions \p V.
  llvm::Value *getCopy(Value V) const { return Copies.lookup(V); }

  /// The value of which \p Copy is the copy, or null. It may be an index.
  Value getOriginal(llvm::Value *Copy) const { return Originals.lookup(Copy); }

private:
  llvm::Value *use(Value V);
  llvm::Value *copy(OpResult Result);
  llvm::Value *copyArithmetic(Operation *Op);
  llvm::Value *copyCast(Operation *Op, bool IsSigned);
  llvm::Value *copyProductHalf(OpResult Half);
  llvm::Type *getType(Value V);

  llvm::LLVMContext Context;
  llvm::Module Module;
  llvm::Function *F;
  llvm::IRBuilder<llvm::NoFolder> B;
  llvm::MapVector<Value, llvm::Value *> Copies;
  DenseMap<llvm::Value *, Value> Originals;
};

} // namespace mlir::xcrypt

#endif // XCRYPT_MLIR_SHADOW_H
