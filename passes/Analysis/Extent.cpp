//===- Extent.cpp - How much of a table exists ----------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Three kinds of evidence: a definition, a declared bound, and an access to the
// same object beyond the table's end, with nothing since that could shrink it.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Extent.h"
#include "XCrypt/Analysis/Regions.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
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

/// A call may unmap part of an object, whatever its attributes say. So may
/// another thread that an atomic waits for, or a store to a device.
static bool mayShrinkObjects(const Instruction &I) {
  return (isa<CallBase>(I) && !isa<IntrinsicInst>(I)) || I.isAtomic() ||
         (I.isVolatile() && !isa<LoadInst>(I));
}

/// Whether what \p Access showed still holds after \p At.
static bool stillHolds(Instruction &Access, Instruction &At,
                       const DominatorTree &DT) {
  // Well above the set-up of any cipher's loop; it bounds the time per lookup.
  constexpr unsigned MaxInstructions = 1024;
  unsigned Seen = 0;
  auto IsHarmless = [&](Instruction &I) {
    return I.isDebugOrPseudoInst() ||
           (++Seen <= MaxInstructions && !mayShrinkObjects(I));
  };
  auto Through = std::next(At.getIterator());
  BasicBlock *First = Access.getParent(), *Last = At.getParent();
  if (!DT.dominates(&Access, &At))
    return false;
  if (First == Last)
    return std::all_of(Access.getIterator(), Through, IsHarmless);

  // The last block is among these only if it lies on a cycle.
  std::optional<BlockSet> Between =
      getBlocksBetween(First, to_vector(predecessors(Last)));
  return Between &&
         std::all_of(Access.getIterator(), First->end(), IsHarmless) &&
         all_of(drop_begin(*Between),
                [&](BasicBlock *BB) { return all_of(*BB, IsHarmless); }) &&
         std::all_of(Last->begin(), Through, IsHarmless);
}

/// An in-bounds access at or beyond \p End shows that the object reaches so
/// far.
static bool isAccessedBeyond(Value *Base, int64_t End, Instruction &At,
                             const DominatorTree &DT) {
  constexpr unsigned MaxUsers = 64;
  unsigned Seen = 0;
  for (User *U : Base->users()) {
    if (++Seen > MaxUsers)
      break;
    auto *GEP = dyn_cast<GetElementPtrInst>(U);
    const DataLayout &DL = At.getDataLayout();
    APInt Offset(DL.getIndexSizeInBits(0), 0);
    if (!GEP || !GEP->isInBounds() || GEP->getFunction() != At.getFunction() ||
        !GEP->accumulateConstantOffset(DL, Offset) || Offset.slt(End))
      continue;
    if (any_of(GEP->users(), [&](User *Access) {
          return getLoadStorePointerOperand(Access) == GEP &&
                 !cast<Instruction>(Access)->isVolatile() &&
                 stillHolds(*cast<Instruction>(Access), At, DT);
        }))
      return true;
  }
  return false;
}

bool ExistingTables::exists(const Lookup &L,
                            function_ref<bool()> WillExecute) const {
  const Table &T = L.From;
  int64_t Size = T.Stride << L.Index.Bits;
  if (T.Row || !isUInt<31>(T.Offset) || !DT.dominates(T.Base, &At))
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
