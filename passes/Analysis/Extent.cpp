//===- Extent.cpp - How much of a table exists ----------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Three kinds of evidence: a definition, a declared bound, and an access to the
// same object beyond the table's end.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Extent.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::xcrypt;

/// The recorded offset counts from the source's own pointer. Inlining can only
/// move the base below that, so the table is still inside the object; a base
/// that the optimiser computed might lie anywhere.
static bool isDeclared(const Lookup &L, int64_t Size) {
  const MDNode *Bounds = L.Load->getMetadata("xcrypt.bounds");
  if (!Bounds || Bounds->getNumOperands() != 2 ||
      !isa<Argument, LoadInst, CallBase, GlobalVariable>(L.From.Base))
    return false;
  auto *Start = mdconst::dyn_extract<ConstantInt>(Bounds->getOperand(0));
  auto *Length = mdconst::dyn_extract<ConstantInt>(Bounds->getOperand(1));
  return Start && Length && !Start->isNegative() &&
         L.From.Offset >= Start->getSExtValue() &&
         L.From.Offset + Size <= Start->getSExtValue() + Length->getSExtValue();
}

/// An in-bounds access at or beyond \p End shows that the object reaches so
/// far.
static bool isAccessedBeyond(const Value *Base, int64_t End,
                             const BasicBlock &At, const DominatorTree &DT) {
  constexpr unsigned MaxUsers = 64;
  unsigned Seen = 0;
  for (const User *U : Base->users()) {
    if (++Seen > MaxUsers)
      break;
    const auto *GEP = dyn_cast<GetElementPtrInst>(U);
    const DataLayout &DL = At.getDataLayout();
    APInt Offset(DL.getIndexSizeInBits(0), 0);
    if (!GEP || !GEP->isInBounds() || GEP->getFunction() != At.getParent() ||
        !GEP->accumulateConstantOffset(DL, Offset) || Offset.slt(End))
      continue;
    if (any_of(GEP->users(), [&](const User *Access) {
          return getLoadStorePointerOperand(Access) == GEP &&
                 !cast<Instruction>(Access)->isVolatile() &&
                 DT.dominates(cast<Instruction>(Access)->getParent(), &At);
        }))
      return true;
  }
  return false;
}

bool ExistingTables::exists(const Lookup &L,
                            function_ref<bool()> WillExecute) const {
  const Table &T = L.From;
  int64_t Size = T.Stride << L.Index.Bits;
  if (T.Row || !isUInt<31>(T.Offset) ||
      !DT.dominates(T.Base, At.getTerminator()))
    return false;
  bool IsSized = T.getKnownSize(At.getDataLayout()) >= uint64_t(Size);
  if (IsSized && isa<GlobalVariable>(T.Base))
    return true;
  // Only the lookup itself shows that any other object is still alive.
  return (IsSized || (TrustBounds && isDeclared(L, Size)) ||
          isAccessedBeyond(T.Base, T.Offset + Size, At, DT)) &&
         WillExecute();
}

bool ExistingTables::add(const Lookup &L, function_ref<bool()> WillExecute) {
  if (covers(L) || !exists(L, WillExecute))
    return false;
  IndexBits[L.From.key()] = L.Index.Bits;
  return true;
}
