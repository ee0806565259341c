//===- Stretch.cpp - Code whose stores can wait ---------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Grows a stretch block by block, and by whole loops.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/Stretch.h"
#include "XCrypt/Analysis/Addresses.h"
#include "XCrypt/Analysis/DataSources.h"
#include "XCrypt/Analysis/Lookups.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::xcrypt;

/// Each object may need a test against each other.
static constexpr unsigned MaxObjects = 4, MaxBases = 48;
/// Each gets a copy of the stores.
static constexpr unsigned MaxExits = 16;
static constexpr unsigned MaxBytes = 256, MaxBlocks = 4096;

bool xcrypt::isAvailableAt(const SCEV *S, Instruction *At, ScalarEvolution &SE,
                           const DominatorTree &DT) {
  return !isa<SCEVCouldNotCompute>(S) &&
         !SCEVExprContains(S, [&](const SCEV *Part) {
           if (const auto *Walk = dyn_cast<SCEVAddRecExpr>(Part))
             return !Walk->isAffine() || !Walk->getLoop()->contains(At) ||
                    !Walk->getLoop()->getLoopPreheader();
           if (const auto *Quotient = dyn_cast<SCEVUDivExpr>(Part))
             return !isa<SCEVConstant>(Quotient->getRHS()) ||
                    Quotient->getRHS()->isZero();
           const auto *Unknown = dyn_cast<SCEVUnknown>(Part);
           return Unknown && !DT.dominates(Unknown->getValue(), At);
         });
}

static TypeSize getSize(Instruction &Access) {
  return Access.getDataLayout().getTypeStoreSize(getLoadStoreType(&Access));
}

Stretch::Bytes Stretch::getBytes(Instruction &Access) const {
  auto [Object, Offset] = Accesses.lookup(&Access);
  Bytes Result;
  for (int64_t I : seq<int64_t>(getSize(Access)))
    Result.insert({Object, Offset + I});
  return Result;
}

bool Stretch::admitLoad(LoadInst &Load) {
  Value *Pointer = Load.getPointerOperand();
  if (pointsToConstant(Pointer))
    return true;
  const SCEV *Base = Address::of(Load, SE, LI).Base;
  // A test would branch on the index of a lookup that is to be cured.
  if (M.ConstantTime &&
      SCEVExprContains(Base,
                       [](const SCEV *S) {
                         return isa<SCEVUnknown>(S) &&
                                S->getType()->isIntegerTy();
                       }) &&
      (isa<GlobalValue, AllocaInst>(getUnderlyingObject(Pointer)) ||
       Lookups.contains(&Load)))
    return false;
  if (Bases.size() < MaxBases)
    Bases.insert(Base);
  return Bases.contains(Base);
}

bool Stretch::admit(Instruction &I) {
  if (isBarrier(I, M) || I.isVolatile() || I.isLifetimeStartOrEnd())
    return false;
  if (!isa<LoadInst, StoreInst>(I))
    return !I.mayReadOrWriteMemory() ||
           isa<AssumeInst, NoAliasScopeDeclInst>(I);
  if (getSize(I).isScalable() || getSize(I) > 16 ||
      getLoadStoreAddressSpace(&I))
    return false;
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return admitLoad(*Load);

  auto [Base, Offset] = Address::of(I, SE, LI);
  unsigned Object = find(Objects, Base) - Objects.begin();
  if (Accesses.contains(&I))
    return true;
  if (All.size() >= MaxBytes || Object == MaxObjects ||
      !isAvailableAt(Base, Guard->getTerminator(), SE, DT))
    return false;
  // An object is copied to the stack, so its bytes must be close together.
  if (Object == Objects.size())
    Objects.push_back(Base);
  else if (auto It = All.lower_bound({Object, INT64_MIN});
           It != All.end() && It->first == Object &&
           (Offset - It->second > 16 * MaxBytes ||
            It->second - Offset > MaxBytes))
    return false;
  Accesses[&I] = {Object, Offset};
  All.merge(getBytes(I));
  return true;
}

void Stretch::addStores(BasicBlock &BB, Bytes &To) const {
  for (Instruction &I : BB)
    if (isa<StoreInst>(I))
      To.merge(getBytes(I));
}

/// Every trip, the last included, must write all that any may.
bool Stretch::admit(Loop &L, const Bytes &OnEntry) {
  LoopBlocksRPO Order(&L);
  Order.perform(&LI);
  Bytes Maybe = OnEntry;
  for (BasicBlock *BB : Order) {
    if (!all_of(*BB, [&](Instruction &I) { return admit(I); }))
      return false;
    addStores(*BB, Maybe);
  }
  DenseMap<const BasicBlock *, Bytes> Surely;
  for (BasicBlock *BB : Order) {
    // What a dominator has surely written, so has this block.
    Bytes Own = BB == L.getHeader()
                    ? OnEntry
                    : Surely[DT.getNode(BB)->getIDom()->getBlock()];
    addStores(*BB, Own);
    if ((L.isLoopExiting(BB) || L.isLoopLatch(BB)) && Own != Maybe)
      return false;
    Surely[BB] = std::move(Own);
  }
  for (BasicBlock *BB : Order) {
    Blocks.insert(BB);
    Before[BB] = Maybe;
    After[BB] = Maybe;
  }
  CopiesIn.emplace_back(L.getLoopPreheader()->getTerminator(),
                        set_difference(Maybe, OnEntry));
  HasLoop = true;
  return true;
}

/// What has been written on entering \p BB, if its predecessors outside
/// \p Skipped are all in the stretch and can be made to agree.
std::optional<Stretch::Bytes> Stretch::join(BasicBlock &BB,
                                            const Loop *Skipped) {
  SmallSetVector<BasicBlock *, 4> Ways;
  Bytes Any;
  for (BasicBlock *From : predecessors(&BB)) {
    if (Skipped && Skipped->contains(From))
      continue;
    if (!After.contains(From))
      return std::nullopt;
    Ways.insert(From);
    set_union(Any, After[From]);
  }

  // What the block is certain to write exists, and is no other thread's.
  Bytes Certain;
  if (!Skipped && all_of(BB, [&](Instruction &I) { return admit(I); }))
    addStores(BB, Certain);
  SmallSetVector<unsigned, 2> Differing;
  for (BasicBlock *From : Ways)
    for (auto [Object, Offset] :
         set_difference(set_difference(Any, After[From]), Certain)) {
      const auto *Base = dyn_cast<SCEVUnknown>(Objects[Object]);
      const auto *Array =
          Base ? dyn_cast<AllocaInst>(Base->getValue()) : nullptr;
      std::optional<TypeSize> Size =
          Array ? Array->getAllocationSize(BB.getDataLayout()) : std::nullopt;
      if (!Size || uint64_t(Offset) >= Size->getKnownMinValue())
        return std::nullopt;
      Differing.insert(Object);
    }
  if (any_of(Differing, [&](unsigned Object) {
        return PointerMayBeCapturedBefore(
            cast<SCEVUnknown>(Objects[Object])->getValue(),
            /*ReturnCaptures=*/true, &BB.front(), &DT,
            /*IncludeI=*/true,
            /*MaxUsesToExplore=*/4 * MaxBytes, &LI);
      }))
    return std::nullopt;

  for (BasicBlock *From : Ways)
    if (Bytes Missing = set_difference(Any, After[From]); !Missing.empty()) {
      BasicBlock *Edge = SplitBlockPredecessors(&BB, From, ".join", &DT, &LI);
      Blocks.insert(Edge);
      Before[Edge] = Any;
      After[Edge] = Any;
      CopiesIn.emplace_back(Edge->getTerminator(), std::move(Missing));
    }
  return Any;
}

void Stretch::grow(BasicBlock *Entry) {
  Loop *Outer = LI.getLoopFor(Entry);
  SmallVector<BasicBlock *> Worklist{Entry};
  while (!Worklist.empty() && Blocks.size() < MaxBlocks) {
    BasicBlock *BB = Worklist.pop_back_val();
    Loop *L = LI.getLoopFor(BB);
    bool IsLoop = L != Outer && L && L->getHeader() == BB;
    // A block after the loop around the stretch is left out, since a base may
    // be a recurrence of that loop.
    if (Blocks.contains(BB) || (IsLoop ? L->getParentLoop() : L) != Outer ||
        (IsLoop && (!L->getLoopPreheader() || L->hasNoExitBlocks())))
      continue;

    if (BB->isEHPad())
      continue;
    std::optional<Bytes> Written =
        BB == Entry ? Bytes() : join(*BB, IsLoop ? L : nullptr);
    if (!Written)
      continue;
    if (IsLoop) {
      if (admit(*L, *Written))
        L->getExitBlocks(Worklist);
      continue;
    }
    auto Stop = find_if_not(*BB, [&](Instruction &I) { return admit(I); });
    // Two copies of its latch would hide the length of the loop around it.
    if (auto Last = find_if(reverse(*BB), IsaPred<StoreInst>);
        Stop == BB->end() && Outer && Outer->isLoopLatch(BB) &&
        Last != BB->rend())
      Stop = std::next(Last->getIterator());
    bool IsWhole = Stop == BB->end();
    if (!IsWhole) {
      if (Stop == BB->getFirstNonPHIOrDbg())
        continue;
      SplitBlock(BB, Stop, &DT, &LI);
    }
    Blocks.insert(BB);
    Before[BB] = *Written;
    addStores(*BB, *Written);
    After[BB] = std::move(*Written);
    if (IsWhole)
      append_range(Worklist, successors(BB));
  }
}

unsigned Stretch::countExits() const {
  return count_if(Blocks, [&](BasicBlock *BB) {
    return succ_empty(BB) || !all_of(successors(BB), [&](BasicBlock *To) {
             return Blocks.contains(To);
           });
  });
}

Stretch::Stretch(StoreInst &First, FunctionAnalysisManager &FAM)
    : M(FAM.getResult<MachineAnalysis>(*First.getFunction())),
      DT(FAM.getResult<DominatorTreeAnalysis>(*First.getFunction())),
      LI(FAM.getResult<LoopAnalysis>(*First.getFunction())),
      SE(FAM.getResult<ScalarEvolutionAnalysis>(*First.getFunction())) {
  if (M.ConstantTime)
    for (const Lookup &L :
         FAM.getResult<LookupAnalysis>(*First.getFunction()).Lookups)
      Lookups.insert(L.Load);
  const SCEV *Base = Address::of(First, SE, LI).Base;
  SmallVector<Instruction *, 4> Starts{&First};
  for (Loop *L = LI.getLoopFor(First.getParent());
       L && L->getLoopPreheader() && SE.isLoopInvariant(Base, L);
       L = L->getParentLoop()) {
    Starts.push_back(L->getLoopPreheader()->getTerminator());
    // From the test for no trips, the code after the loop can be reached too.
    if (BasicBlock *Test = L->getLoopPreheader()->getSinglePredecessor();
        Test && isa<BranchInst>(Test->getTerminator()) &&
        LI.getLoopFor(Test) == L->getParentLoop())
      Starts.push_back(Test->getTerminator());
  }

  for (Instruction *Start : reverse(Starts)) {
    Guard = Start->getParent();
    grow(SplitBlock(Guard, Start, &DT, &LI));
    SE.forgetBlockAndLoopDispositions();
    if (Blocks.contains(First.getParent()) && countExits() <= MaxExits)
      break;
    Blocks.clear();
    Objects.clear();
    Accesses.clear();
    All.clear();
    Bases.clear();
    After.clear();
    Before.clear();
    CopiesIn.clear();
    HasLoop = false;
  }

  // A loop that was refused may have left stores behind.
  Accesses.remove_if([&](auto &Access) {
    return !Blocks.contains(Access.first->getParent());
  });
  for (BasicBlock *BB : Blocks)
    for (Instruction &I : *BB)
      if (isa<LoadInst>(I) && !pointsToConstant(I.getOperand(0))) {
        Address At = Address::of(I, SE, LI);
        if (const auto *It = find(Objects, At.Base); It != Objects.end())
          Accesses[&I] = {It - Objects.begin(), At.Offset};
      }
}
