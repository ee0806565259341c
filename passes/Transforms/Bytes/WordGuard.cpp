//===- WordGuard.cpp - When bytes of one block may move as words ----------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Legality: a word has exactly the bytes that the source touches, and nothing
// between them can leave the block. Any two accesses that change their order,
// unless both only read, are shown not to overlap: by their offsets, by alias
// analysis, by being different bytes of aligned words, or else by a test of the
// distance between their bases. No test depends on data.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Bytes/WordGuard.h"
#include "XCrypt/Analysis/Trips.h"
#include "XCrypt/Transforms/Bytes/WordEmitter.h"
#include "XCrypt/Transforms/Utils/Versioning.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace llvm::xcrypt;

/// Enough for two operations on 64 bytes.
static constexpr unsigned MaxInstructions = 1024;
/// Each takes time in proportion to the function.
static constexpr unsigned MaxGuards = 32;

static bool isEarlier(const Instruction *A, const Instruction *B) {
  return A->comesBefore(B);
}

Instruction *xcrypt::getLast(ArrayRef<Instruction *> Instructions) {
  return *max_element(Instructions, isEarlier);
}

void WordGuard::apply() const {
  if (isa<Constant>(Condition))
    return;
  BasicBlock *BB = First->getParent();
  VersionedRegion Body;
  if (IsBeforeLoop) {
    BasicBlock *Before =
        *find_if(predecessors(BB), [&](BasicBlock *P) { return P != BB; });
    Body.Guard = SplitBlockPredecessors(BB, {Before}, ".gate");
    Body.Blocks.insert(SplitBlock(Body.Guard, Body.Guard->getTerminator()));
    Body.Blocks.insert(BB);
  } else {
    Body.Guard = BB;
    SplitBlock(BB, Last->getNextNode());
    Body.Blocks.insert(SplitBlock(BB, First));
  }
  Body.versionOn(Condition);
}

WordGuards::WordGuards(Function &F, FunctionAnalysisManager &FAM)
    : F(F), FAM(FAM), M(FAM.getResult<MachineAnalysis>(F)) {}

bool WordGuards::canPass(const Instruction &I) const {
  return !isa<AllocaInst>(I) && !I.isVolatile() && !I.isAtomic() &&
         (isa<StoreInst>(I) || !I.mayHaveSideEffects()) &&
         (!isa<CallBase>(I) || isa<IntrinsicInst>(I));
}

Address WordGuards::getAddress(Instruction &Access) {
  auto [It, IsNew] = Addresses.try_emplace(&Access);
  if (IsNew)
    It->second = Address::of(Access, FAM.getResult<ScalarEvolutionAnalysis>(F),
                             FAM.getResult<LoopAnalysis>(F));
  return It->second;
}

bool WordGuards::isAbove(Instruction &Access, Instruction &Other,
                         int64_t Distance) {
  Address High = getAddress(Access), Low = getAddress(Other);
  return High.Base == Low.Base && High.Offset - Low.Offset == Distance;
}

Align WordGuards::getAlignment(const ByteWord &Word) const {
  return M.HasMisalignedAccess ? getLoadStoreAlignment(Word.front())
                               : Align(Word.size());
}

std::optional<WordGuards::Distances>
WordGuards::findConflicts(ArrayRef<ByteWord> Words,
                          ArrayRef<Instruction *> Members, bool AreAligned) {
  struct Byte {
    Instruction *Place;
    size_t Lane;
  };
  DenseMap<Instruction *, Byte> Bytes;
  for (const ByteWord &Word : Words)
    for (auto [Lane, Access] : enumerate(Word))
      if (getLoadStoreAddressSpace(Access) ||
          !Bytes.try_emplace(Access, Byte{getLast(Word), Lane}).second)
        return std::nullopt;

  BatchAAResults AA(FAM.getResult<AAManager>(F));
  Distances Conflicts;
  auto AddConflict = [&](Instruction *Moved, Instruction *Passed) {
    auto Own = Bytes.find(Passed);
    if ((!Moved->mayWriteToMemory() && !Passed->mayWriteToMemory()) ||
        (Own != Bytes.end() &&
         (!Own->second.Place->comesBefore(Bytes[Moved].Place) ||
          (AreAligned && Own->second.Lane != Bytes[Moved].Lane))) ||
        isNoModRef(AA.getModRefInfo(Passed, MemoryLocation::get(Moved))))
      return true;
    if (!isa<LoadInst, StoreInst>(Passed) || getLoadStoreAddressSpace(Passed) ||
        getLoadStoreType(Passed)->isScalableTy())
      return false;
    Address From = getAddress(*Moved), To = getAddress(*Passed);
    int64_t Most = From.Offset - To.Offset,
            Least =
                Most + 1 -
                F.getDataLayout().getTypeStoreSize(getLoadStoreType(Passed));
    if (From.Base == To.Base)
      return Least > 0 || Most < 0;
    auto &Range =
        Conflicts.insert({{From.Base, To.Base}, {Least, Most}}).first->second;
    Range = {std::min(Range.first, Least), std::max(Range.second, Most)};
    return true;
  };

  SmallVector<Instruction *, 32> Moving;
  unsigned Size = 0;
  for (Instruction &I :
       make_range((*min_element(Members, isEarlier))->getIterator(),
                  std::next(getLast(Members)->getIterator()))) {
    if (I.isDebugOrPseudoInst())
      continue;
    if (!canPass(I) || ++Size > MaxInstructions)
      return std::nullopt;
    if (!I.mayReadOrWriteMemory())
      continue;
    if (!all_of(Moving,
                [&](Instruction *Moved) { return AddConflict(Moved, &I); }))
      return std::nullopt;
    if (Bytes.contains(&I))
      Moving.push_back(&I);
    erase_if(Moving,
             [&](Instruction *Moved) { return Bytes[Moved].Place == &I; });
  }
  return Conflicts;
}

bool WordGuards::areApart(ArrayRef<ByteWord> Words,
                          ArrayRef<Instruction *> Members) {
  std::optional<Distances> Conflicts =
      findConflicts(Words, Members, /*AreAligned=*/false);
  return Conflicts && Conflicts->empty();
}

/// \p Pointer without the terms that are multiples of \p Size.
static const SCEV *dropMultiples(const SCEV *Pointer, Align Size,
                                 ScalarEvolution &SE) {
  auto IsMultiple = [&](const SCEV *S) {
    return !S->getType()->isPointerTy() &&
           SE.getMinTrailingZeros(S) >= Log2(Size);
  };
  if (const auto *Walk = dyn_cast<SCEVAddRecExpr>(Pointer);
      Walk && IsMultiple(Walk->getStepRecurrence(SE)))
    return dropMultiples(Walk->getStart(), Size, SE);
  if (!isa<SCEVAddExpr>(Pointer))
    return Pointer;
  SmallVector<const SCEV *, 4> Terms;
  for (const SCEV *Term : Pointer->operands())
    if (!IsMultiple(Term))
      Terms.push_back(dropMultiples(Term, Size, SE));
  return Terms.empty() ? Pointer : SE.getAddExpr(Terms);
}

bool WordGuards::canTest(const SCEV *S, const Instruction &Before) {
  if (!Sources)
    Sources.emplace(F);
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  return !isa<SCEVCouldNotCompute>(S) &&
         SCEVExpander(SE, "").isSafeToExpand(S) &&
         !SCEVExprContains(S, [&](const SCEV *Part) {
           if (const auto *Walk = dyn_cast<SCEVAddRecExpr>(Part))
             return !Walk->getLoop()->contains(&Before);
           const auto *Leaf = dyn_cast<SCEVUnknown>(Part);
           return Leaf && (!DT.dominates(Leaf->getValue(), &Before) ||
                           Sources->isData(Leaf->getValue()));
         });
}

std::optional<WordGuard> WordGuards::emit(ArrayRef<ByteWord> Words,
                                          ArrayRef<Instruction *> Members,
                                          int Budget) {
  std::optional<Distances> Conflicts =
      findConflicts(Words, Members, !M.HasMisalignedAccess);
  if (!Conflicts || NumGuards == MaxGuards)
    return std::nullopt;

  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  WordEmitter B(F, M);
  Align Size(Words.front().size());
  SmallSetVector<const SCEV *, 4> Unaligned;
  for (const ByteWord &Word : Words)
    if (getLoadStoreAlignment(Word.front()) < getAlignment(Word)) {
      Address At = getAddress(*Word.front());
      Unaligned.insert(SE.getAddExpr(
          dropMultiples(At.Base, Size, SE),
          SE.getConstant(B.XLenTy, At.Offset & (Size.value() - 1))));
    }
  SmallVector<const SCEV *, 8> Tested;
  for (auto [From, To] : make_first_range(*Conflicts)) {
    const SCEV *Low = SE.getPtrToIntExpr(From, B.XLenTy),
               *High = SE.getPtrToIntExpr(To, B.XLenTy);
    if (isa<SCEVCouldNotCompute>(Low) || isa<SCEVCouldNotCompute>(High))
      return std::nullopt;
    Tested.push_back(SE.getMinusSCEV(High, Low));
  }
  append_range(Tested, Unaligned);

  WordGuard Guard{*min_element(Members, isEarlier), getLast(Members), false,
                  B.getTrue()};
  BasicBlock *BB = Guard.First->getParent();
  Loop *L = FAM.getResult<LoopAnalysis>(F).getLoopFor(BB);
  // The whole loop is copied, so there may be nothing else in it.
  Guard.IsBeforeLoop =
      L && L->getNumBlocks() == 1 && !BB->hasAddressTaken() &&
      hasNItemsOrLess(BB->instructionsWithoutDebug(), 4 * Members.size()) &&
      all_of(*BB,
             [&](Instruction &I) {
               return canPass(I) &&
                      (!isa<StoreInst>(I) || is_contained(Members, &I));
             }) &&
      all_of(Tested, [&](const SCEV *S) { return canExpandBefore(S, *L, SE); });
  Instruction *Before = Guard.IsBeforeLoop && !Tested.empty()
                            ? L->getLoopPredecessor()->getTerminator()
                            : Guard.First;
  int Roots = count_if(Unaligned, [&](const SCEV *S) {
    const auto *Base = dyn_cast<SCEVUnknown>(SE.getPointerBase(S));
    return !Base || !isa<AllocaInst>(Base->getValue()) ||
           !isa<SCEVConstant>(SE.removePointerBase(S));
  });
  int Cost = 4 * Conflicts->size() + (Roots ? Roots + 1 : 0);
  if (Cost > Budget ||
      !all_of(Tested, [&](const SCEV *S) { return canTest(S, *Before); }))
    return std::nullopt;

  SCEVExpander Expander(SE, "gate", /*PreserveLCSSA=*/false);
  SmallVector<Value *, 8> Values;
  for (const SCEV *S : Tested)
    Values.push_back(Expander.expandCodeFor(S, nullptr, Before));
  B.SetInsertPoint(Before);
  Value *All =
      B.areAligned(ArrayRef(Values).drop_front(Conflicts->size()), Size);
  for (auto [Distance, Range] : zip(Values, make_second_range(*Conflicts)))
    All = B.CreateAnd(
        All, B.avoidsDistances(Distance, B.getXLen(0), Range.first,
                               B.getXLen(Range.second - Range.first + 1)));
  if (isa<Constant>(All) && All != B.getTrue())
    return std::nullopt;
  NumGuards += !isa<Constant>(All);
  Guard.Condition = B.freeze(All);
  return Guard;
}
