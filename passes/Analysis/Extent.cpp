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
#include "XCrypt/Analysis/Watchable.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Debug.h"

#define DEBUG_TYPE "xcrypt-extent"

using namespace llvm;
using namespace llvm::xcrypt;

uint64_t xcrypt::getObjectSize(Value &Object, const Machine &M,
                               const DataLayout &DL) {
  if (uint64_t Size = Table{&Object, nullptr, 0, 0, 1}.getKnownSize(DL))
    return Size;
  // A struct may end in a flexible array, and a weak symbol may be null.
  const auto *GV = dyn_cast<GlobalVariable>(&Object);
  return M.ConstantTime && M.TrustsArrayBounds && GV &&
                 GV->getValueType()->isArrayTy() &&
                 !GV->hasExternalWeakLinkage()
             ? DL.getTypeAllocSize(GV->getValueType()).getFixedValue()
             : 0;
}

/// The recorded offset counts from the source's own pointer. Inlining can only
/// move the base below that, so the array is still inside the object; a base
/// that the optimiser computed might lie anywhere.
static std::pair<int64_t, int64_t>
getDeclaredRange(const Instruction &Read, const Value &Base, const Machine &M) {
  const MDNode *Bounds = Read.getMetadata("xcrypt.bounds");
  if (!M.TrustsArrayBounds || !Bounds || Bounds->getNumOperands() != 2 ||
      !isa<Argument, LoadInst, CallBase, GlobalVariable>(Base))
    return {};
  auto *Start = mdconst::dyn_extract<ConstantInt>(Bounds->getOperand(0));
  auto *Length = mdconst::dyn_extract<ConstantInt>(Bounds->getOperand(1));
  if (!Start || !Length || Start->isNegative())
    return {};
  return {Start->getSExtValue(),
          Start->getSExtValue() + Length->getSExtValue()};
}

uint64_t xcrypt::getDeclaredEnd(const Instruction &Read, const Value &Base,
                                const Machine &M) {
  return getDeclaredRange(Read, Base, M).second;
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
  // Well above the set-up of any cipher's loop; it bounds the time per access.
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
bool ExistingTables::isAccessedBeyond(Value *Base, int64_t End) {
  constexpr unsigned MaxUsers = 64;
  if (!Base->hasUseList())
    return false;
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
    auto [Known, IsNew] = IsEvidence.try_emplace(GEP);
    if (IsNew)
      Known->second = any_of(GEP->users(), [&](User *Access) {
        return getLoadStorePointerOperand(Access) == GEP &&
               !cast<Instruction>(Access)->isVolatile() &&
               stillHolds(*cast<Instruction>(Access), At, DT);
      });
    if (Known->second)
      return true;
  }
  return false;
}

bool ExistingTables::exists(const Lookup &L, function_ref<bool()> WillExecute) {
  const Table &T = L.From;
  int64_t Size = T.Stride << L.Index.Bits;
  if (T.Row || !isUInt<31>(T.Offset) || !DT.dominates(T.Base, &At))
    return false;
  if (TakesWatchable && isWatchable(L, M))
    return true;
  int64_t End = T.Offset + Size;
  bool IsSized = getObjectSize(*T.Base, M, At.getDataLayout()) >= uint64_t(End);
  if (IsSized && isa<GlobalVariable>(T.Base))
    return true;
  // Only the lookup itself shows that any other object is still alive.
  auto [DeclaredBegin, DeclaredEnd] = getDeclaredRange(*L.Load, *T.Base, M);
  if (IsSized || (DeclaredBegin <= T.Offset && End <= DeclaredEnd) ||
      isAccessedBeyond(T.Base, End))
    return WillExecute();
  LLVM_DEBUG(dbgs() << "Nothing shows that " << End << " bytes exist at "
                    << T.getName() << "\n");
  return false;
}

bool ExistingTables::add(const Lookup &L, function_ref<bool()> WillExecute) {
  if (covers(L) || !exists(L, WillExecute))
    return false;
  IndexBits[L.From.key()] = L.Index.Bits;
  return true;
}
