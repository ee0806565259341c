//===- Loads.cpp - Where a load can be made -------------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Looks only a short way along one block, and asks no alias analysis.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Loads.h"

using namespace llvm;
using namespace llvm::xcrypt;

static constexpr unsigned MaxDistance = 128;

bool xcrypt::canLoadEarlier(const LoadInst &Load, const Instruction &At) {
  const Instruction *I = &At;
  for (unsigned N = 0; I && N != MaxDistance && !I->mayHaveSideEffects();
       ++N, I = I->getNextNonDebugInstruction())
    if (I == &Load)
      return Load.isSimple();
  return false;
}

static LoadInst *asWordLoad(Value *V) {
  auto *Load = dyn_cast<LoadInst>(V);
  return Load && Load->isSimple() && Load->getType()->isIntegerTy(32) ? Load
                                                                      : nullptr;
}

bool xcrypt::isLoadPair(Value *Low, Value *High, const Machine &M) {
  LoadInst *L = asWordLoad(Low), *H = asWordLoad(High);
  return L && H && L->getParent() == H->getParent() &&
         (M.HasMisalignedAccess || L->getAlign() >= 8) &&
         H->getPointerOperand()->getPointerOffsetFrom(
             L->getPointerOperand(), L->getDataLayout()) == 4 &&
         (canLoadEarlier(*H, *L) || canLoadEarlier(*L, *H));
}
