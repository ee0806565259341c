//===- Emit.h - Building XCrypt code ----------------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the transforms share: building calls of the intrinsics from IR's own
// types, and replacing values while their analyses' results are still in use.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_UTILS_EMIT_H
#define XCRYPT_TRANSFORMS_UTILS_EMIT_H

#include "XCrypt/Analysis/Machine.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/Support/ModRef.h"

namespace llvm {
class DemandedBits;
} // namespace llvm

namespace llvm::xcrypt {

class Emitter : public IRBuilder<> {
public:
  Emitter(Instruction *Before, const Machine &M)
      : IRBuilder<>(Before), XLenTy(getIntNTy(M.XLen)) {}

  /// \p V in a register, for an instruction that ignores the bits beyond V's.
  Value *toRegister(Value *V) { return CreateSExtOrTrunc(V, XLenTy); }

  /// Calls an XCrypt intrinsic, putting its integer operands in registers.
  CallInst *call(Intrinsic::ID ID, ArrayRef<Value *> Operands,
                 ArrayRef<unsigned> Imms = {});

  Value *rotateLeft(Value *V, Value *Amount) {
    return CreateIntrinsic(Intrinsic::fshl, {V->getType()}, {V, V, Amount});
  }
  Value *rotateLeft(Value *V, unsigned Amount) {
    return Amount ? rotateLeft(V, ConstantInt::get(V->getType(), Amount)) : V;
  }

  Value *offset(Value *Pointer, int64_t Bytes) {
    return Bytes ? CreatePtrAdd(Pointer, ConstantInt::getSigned(XLenTy, Bytes))
                 : Pointer;
  }

  IntegerType *const XLenTy;
};

/// Instruction::comesBefore for a block that is being changed: it takes time in
/// proportion to the distance, where that would number the whole block anew.
bool precedes(const Instruction *A, const Instruction *B);

/// Inserts `for (I = 0; I != End; I += Step) Body` before an instruction.
void emitCountedLoop(Instruction *Before, const Machine &M, uint64_t End,
                     uint64_t Step,
                     function_ref<void(Emitter &, Value *I)> Body);

/// Goes on to \p Before only if \p Condition holds, and otherwise to \p Other,
/// a fallback that has no phis.
void branchUnless(Value *Condition, Instruction *Before, BasicBlock *Other,
                  MDNode *Weights = nullptr);

/// Takes back any promise that a function or a call leaves the on-chip tables
/// alone.
template <typename FunctionOrCall> void allowTableWrites(FunctionOrCall &F) {
  F.removeFnAttr(Attribute::Speculatable);
  if (F.getAttributes().hasFnAttr(Attribute::Memory))
    F.setMemoryEffects(F.getAttributes().getMemoryEffects() |
                       MemoryEffects::inaccessibleMemOnly());
}

/// Prepares for a change in bits of \p Result that nothing needs, but on which
/// flags such as nuw may rest. Skips, and adds to, the users in \p Visited.
void dropAssumptionsOfUsers(Instruction *Result, DemandedBits &DB,
                            SmallPtrSetImpl<Instruction *> &Visited);

/// Replacements that take effect together, so that until then every value that
/// an analysis named is still there to be used.
class Replacements {
public:
  void add(Instruction *Old, Value *New);

  /// Replaces, and deletes what that leaves dead. Keeps the CFG.
  PreservedAnalyses apply();

private:
  SmallVector<std::pair<Instruction *, WeakTrackingVH>> Pending;
};

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_UTILS_EMIT_H
