//===- Residues.cpp - Addresses modulo a word -----------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A phi has the root that all its operands have, by induction: one that leads
// back to the phi itself only shortens the period to what its step allows.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Residues.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::xcrypt;

/// The steps that one query may take.
static constexpr unsigned MaxSteps = 256;

Residue Residues::merge(Instruction &Choice) {
  Residue Own{&Choice, 0, Longest};
  if (!Open.insert(&Choice).second)
    return Own;
  std::optional<Residue> All;
  Align Period = Longest;
  bool Agree = true;
  for (Value *Operand :
       drop_begin(Choice.operand_values(), isa<SelectInst>(Choice))) {
    Residue Each = find(Operand);
    if (Each.Root != &Choice && !All)
      All = Each;
    const Residue &Reference = Each.Root == &Choice ? Own : *All;
    Agree &= Each.Root == Reference.Root;
    Period = commonAlignment(std::min(Period, Each.Period),
                             Each.Offset - Reference.Offset);
  }
  Open.erase(&Choice);
  return All && Agree ? Residue{All->Root, All->Offset, Period} : Own;
}

Residue Residues::find(Value *Pointer) {
  Residue Own{Pointer, 0, Longest};
  if (!Budget)
    return Own;
  --Budget;
  if (isa<PHINode, SelectInst>(Pointer))
    return merge(*cast<Instruction>(Pointer));
  auto *GEP = dyn_cast<GEPOperator>(Pointer);
  unsigned Width = DL.getIndexTypeSizeInBits(Pointer->getType());
  APInt Offset(Width, 0);
  SmallMapVector<Value *, APInt, 4> Steps;
  if (!GEP || !GEP->collectOffset(DL, Width, Steps, Offset))
    return Own;

  Align Period = Longest;
  for (auto &[Index, Scale] : Steps) {
    KnownBits Step =
        KnownBits::mul(computeKnownBits(Index, DL).sextOrTrunc(Width),
                       KnownBits::makeConstant(Scale));
    Period = commonAlignment(Period, (~(Step.Zero | Step.One)).getZExtValue());
    Offset += Step.One.getZExtValue() % Period.value();
  }
  // An address at any distance from its base is a root of its own.
  if (Period == 1 || !Offset.isSignedIntN(32))
    return Own;
  Residue Base = find(GEP->getPointerOperand());
  return {Base.Root, Base.Offset + Offset.getSExtValue(),
          std::min(Base.Period, Period)};
}

Residue Residues::get(Value *Pointer) {
  // Unrolled code has long chains of constant offsets, and few bases.
  int64_t Offset = 0;
  Value *Base = GetPointerBaseWithConstantOffset(Pointer, Offset, DL);
  if (!isInt<32>(Offset) || Base->getType() != Pointer->getType())
    return {Pointer, 0, Longest};
  auto It = Known.find(Base);
  if (It == Known.end()) {
    Budget = MaxSteps;
    It = Known.try_emplace(Base, find(Base)).first;
  }
  return {It->second.Root, It->second.Offset + Offset, It->second.Period};
}
