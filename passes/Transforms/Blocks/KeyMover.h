//===- KeyMover.h - Moving keys out of a loop -------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Takes keys to the front of a loop that has a fallback, behind tests that no
// store of the loop reaches them.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_BLOCKS_KEYMOVER_H
#define XCRYPT_TRANSFORMS_BLOCKS_KEYMOVER_H

#include "XCrypt/Analysis/LoopKeys.h"

namespace llvm::xcrypt {

class KeyMover {
public:
  /// Code goes before \p Enter, which leads only to the loop of \p Header.
  KeyMover(BasicBlock *Header, Instruction *Enter, FunctionAnalysisManager &FAM)
      : F(*Header->getParent()), FAM(FAM), Header(Header), Enter(Enter) {}

  /// It is another object each time that the analyses are invalidated.
  Loop &getLoop() const;
  Instruction *getEnd() const { return Enter; }

  /// Moves as many of \p Keys as it can, with what they are made from.
  void hoist(ArrayRef<Value *> Keys);

  /// What is emitted from now on is to run only if \p Condition, which has just
  /// been, holds.
  void require(Value *Condition);

  /// The first place that follows both \p Key, which has moved, and all the
  /// requirements so far.
  Instruction *getPlaceAfterTests(Instruction *Key) const;

  /// Branches to \p Other wherever a requirement fails.
  void finish(BasicBlock *Other);

private:
  bool hoistLoads(ArrayRef<LoadInst *> Loads);

  Function &F;
  FunctionAnalysisManager &FAM;
  BasicBlock *Header;
  Instruction *Enter;
  /// Each is tested just after itself.
  SmallVector<Instruction *, 4> Conditions;
};

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_BLOCKS_KEYMOVER_H
