//===- Pressure.cpp - How many registers code needs -----------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each value is live over one interval, from its definition to its last use.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Pressure.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/GlobalVariable.h"

using namespace llvm;
using namespace llvm::xcrypt;

/// The value whose register \p V is in, or is an immediate offset from.
static const Value *getHolder(const Value *V, const Machine &M) {
  while (const auto *I =
             dyn_cast<Instruction>(V = V->stripInBoundsConstantOffsets())) {
    const auto *GEP = dyn_cast<GetElementPtrInst>(I);
    if (GEP ? !GEP->hasAllConstantIndices()
            : !isa<CastInst, FreezeInst>(I) || M.getCost(*I))
      break;
    V = I->getOperand(0);
  }
  return V;
}

static bool takesRegister(const Value *V, bool Repeats, const Machine &M) {
  if (const auto *C = dyn_cast<ConstantInt>(V))
    return Repeats && C->getBitWidth() <= 64 &&
           M.getConstantCost(C->getSExtValue());
  return isa<Argument, GlobalVariable, ConstantExpr>(V) ||
         (isa<Instruction>(V) && !isa<AllocaInst, CmpInst>(V));
}

unsigned xcrypt::getPressure(ArrayRef<const Instruction *> Code, bool Repeats,
                             bool OfVectors, const Machine &M,
                             function_ref<bool(const Value *)> IsElsewhere) {
  DenseMap<const Value *, unsigned> Positions, LastUses;
  for (auto [N, I] : enumerate(Code))
    Positions[I] = N;
  for (auto [N, I] : enumerate(Code)) {
    if (IsElsewhere(I))
      continue;
    for (const Value *Operand : I->operand_values()) {
      // Only a load or a store has room for an offset.
      const Value *V = isa<CallInst>(I) && Operand->getType()->isPointerTy()
                           ? Operand
                           : getHolder(Operand, M);
      if (IsElsewhere(Operand) || IsElsewhere(V) ||
          !takesRegister(V, Repeats, M) ||
          V->getType()->isVectorTy() != OfVectors)
        continue;
      auto It = Positions.find(V);
      // The code generator takes the load of a constant out of a loop.
      bool IsOutside = It == Positions.end() ||
                       (Repeats && isa<LoadInst>(V) &&
                        isa<Constant>(cast<LoadInst>(V)->getPointerOperand()));
      if (IsOutside && It != Positions.end())
        It->second = 0;
      // What enters a phi from outside gives way to the phi.
      if (IsOutside && isa<PHINode>(I))
        continue;
      bool GoesRound = IsOutside ? Repeats : It->second >= N;
      unsigned &Last = LastUses[V];
      Last = std::max<unsigned>(Last, GoesRound ? Code.size() : N);
    }
  }

  std::vector<int> Changes(Code.size() + 1);
  for (auto [V, Last] : LastUses) {
    int Size =
        OfVectors
            ? 1
            : divideCeil(std::max(1u, V->getType()->getScalarSizeInBits()),
                         M.XLen);
    Changes[Positions.lookup(V)] += Size;
    Changes[Last] -= Size;
  }
  int Live = 0, Most = 0;
  for (int Change : Changes)
    Most = std::max(Most, Live += Change);
  return Most;
}
