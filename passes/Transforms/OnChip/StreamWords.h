//===- StreamWords.h - A keystream, a word at a time ------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Once a stream cipher's table is on chip, only its input and output are in
// memory, and a register's worth of steps can share their accesses:
//
//   out[0] = in[0] ^ k0;  ...  out[3] = in[3] ^ k3;
//     =>   *(u32 *)out = *(u32 *)in ^ pack(k0, k1, k2, k3);
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_ONCHIP_STREAMWORDS_H
#define XCRYPT_TRANSFORMS_ONCHIP_STREAMWORDS_H

#include "XCrypt/Analysis/LoopTables.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/ValueHandle.h"

namespace llvm::xcrypt {

class StreamWords {
public:
  StreamWords() = default;
  /// Finds the steps in a loop whose table accesses all move on chip, and
  /// computes before \p At whether they can be merged.
  StreamWords(const LoopTables &Found, Instruction *At, const Machine &M,
              ScalarEvolution &SE);

  /// What has to hold for merge() to be right; null if it would do nothing.
  Value *getCondition() const { return Condition; }
  void merge(const Machine &M, OptimizationRemarkEmitter &ORE,
             SmallVectorImpl<WeakTrackingVH> &Dead) const;

private:
  struct Step {
    StoreInst *Out;
    LoadInst *In;
  };
  SmallVector<SmallVector<Step, 8>, 2> Words;
  Value *Condition = nullptr;
};

/// Has a loop of one block end when its output does, so that it needs no
/// counter. Strength reduction does that only for a test of equality.
void countByPointer(Loop &L, ScalarEvolution &SE);

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_ONCHIP_STREAMWORDS_H
