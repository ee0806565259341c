//===- Accesses.cpp - Where a load or store can be made -------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Looks only a short way along one block.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Accesses.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace llvm::xcrypt;

static constexpr unsigned MaxDistance = 128;

std::pair<Value *, int64_t> xcrypt::getBaseAndOffset(Instruction &Access) {
  int64_t Offset = 0;
  Value *Base = GetPointerBaseWithConstantOffset(
      getLoadStorePointerOperand(&Access), Offset, Access.getDataLayout());
  return {Base, Offset};
}

bool xcrypt::canLoadEarlier(const LoadInst &Load, const Instruction &At) {
  const Instruction *I = &At;
  for (unsigned N = 0; I && N != MaxDistance && !I->mayHaveSideEffects();
       ++N, I = I->getNextNode())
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

Sinking xcrypt::canSink(ArrayRef<Instruction *> Accesses, Instruction *Last,
                        AAResults &AA, unsigned Limit) {
  SmallPtrSet<Instruction *, 32> Waiting(Accesses.begin(), Accesses.end());
  SmallVector<Instruction *> Passed;
  unsigned Distance = 0;
  for (Instruction *I = Last; !Waiting.empty(); I = I->getPrevNode()) {
    if (!I)
      return Sinking::Illegal;
    if (++Distance > Limit)
      return Sinking::TooFar;
    if (Waiting.erase(I)) {
      for (Instruction *Later : Passed) {
        // Our loads still precede our stores, which do not overlap.
        if (isa<StoreInst>(Later) && is_contained(Accesses, Later))
          continue;
        ModRefInfo Effect = AA.getModRefInfo(Later, MemoryLocation::get(I));
        if (isa<StoreInst>(I) ? isModOrRefSet(Effect) : isModSet(Effect))
          return Sinking::Illegal;
      }
    } else if (!isGuaranteedToTransferExecutionToSuccessor(I)) {
      return Sinking::Illegal;
    }
    if (I->mayReadOrWriteMemory())
      Passed.push_back(I);
  }
  return Sinking::Legal;
}
