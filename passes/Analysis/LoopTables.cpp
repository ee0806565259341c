//===- LoopTables.cpp - Tables that a loop can keep to itself -------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The loop has no call, atomic or fence, so no other thread's store can become
// visible in it, and it runs to one of its exits.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/LoopTables.h"
#include "XCrypt/Analysis/Extent.h"
#include "XCrypt/Analysis/Regions.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"
#include <bitset>
#include <numeric>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

static constexpr unsigned MaxOverlapChecks = 4;

/// Fewer keys do not repay a check; more would only be spilt.
static constexpr unsigned MinKeys = 4, MaxKeys = 14;

bool xcrypt::canExpandBefore(const SCEV *S, const Loop &L,
                             ScalarEvolution &SE) {
  BasicBlock *Before = L.getLoopPredecessor();
  return Before && isa<BranchInst>(Before->getTerminator()) &&
         !isa<SCEVCouldNotCompute>(S) && SE.isLoopInvariant(S, &L) &&
         SCEVExpander(SE, SE.getDataLayout(), "")
             .isSafeToExpandAt(S, Before->getTerminator());
}

const SCEV *xcrypt::getRepeats(const Loop &L, ScalarEvolution &SE) {
  const SCEV *Repeats = SE.getBackedgeTakenCount(&L);
  return canExpandBefore(Repeats, L, SE) ? Repeats : nullptr;
}

bool xcrypt::canRunFor(const SCEV *Repeats, double Trips, ScalarEvolution &SE) {
  return SE.getUnsignedRangeMax(Repeats).uge(uint64_t(Trips));
}

double xcrypt::getFrequency(const BasicBlock *BB, const BasicBlock *Top,
                            Function &F, FunctionAnalysisManager &FAM) {
  double Frequency = 1;
  for (Loop *L = FAM.getResult<LoopAnalysis>(F).getLoopFor(BB);
       L && !L->contains(Top); L = L->getParentLoop())
    Frequency *= std::max(
        1u,
        FAM.getResult<ScalarEvolutionAnalysis>(F).getSmallConstantTripCount(L));
  return Frequency;
}

bool xcrypt::isPlainAccess(const Table &T, const Field &Index,
                           Instruction &Access, const Machine &M) {
  return Index.Bits <= 8 && isPowerOf2_64(T.Stride) && T.Stride <= M.XLen / 8 &&
         !Access.isVolatile() && !Access.isAtomic() &&
         getLoadStoreType(&Access)->isIntegerTy(8 * T.Stride);
}

namespace {

class LoopAnalyzer {
public:
  LoopAnalyzer(Loop &L, Function &F, FunctionAnalysisManager &FAM)
      : L(L), M(FAM.getResult<MachineAnalysis>(F)),
        DT(FAM.getResult<DominatorTreeAnalysis>(F)),
        SE(FAM.getResult<ScalarEvolutionAnalysis>(F)),
        AA(FAM.getResult<AAManager>(F)), DL(F.getDataLayout()) {}

  std::variant<LoopTables, StringRef> run(const TableAccesses &Accesses);

  LoopKeys findKeys();

private:
  AddressRange getRange(Value *Base, int64_t Begin, int64_t End) const;
  bool runsEveryIteration(const BasicBlock *BB, const Loop &Of) const;
  std::optional<unsigned> getTripsToWriteAll(ArrayRef<TableStore> Stores) const;
  const SCEV *getBound(const SCEV *Address, bool IsUpper) const;
  void addWrapChecks(const SCEV *Address, const BasicBlock *BB,
                     AddressRange &R) const;
  bool addRange(Instruction &Access,
                SmallVectorImpl<AddressRange> &Ranges) const;

  Loop &L;
  const Machine &M;
  const DominatorTree &DT;
  ScalarEvolution &SE;
  AAResults &AA;
  const DataLayout &DL;
  /// For each loop, the last block that every iteration reaches.
  mutable SmallDenseMap<const Loop *, BasicBlock *> LastCertain;
};

} // namespace

bool LoopAnalyzer::runsEveryIteration(const BasicBlock *BB,
                                      const Loop &Of) const {
  BasicBlock *&Last = LastCertain[&Of];
  if (!Last) {
    SmallVector<BasicBlock *> Ends;
    Of.getExitingBlocks(Ends);
    Of.getLoopLatches(Ends);
    for (BasicBlock *End : Ends)
      Last = Last ? DT.findNearestCommonDominator(Last, End) : End;
  }
  return DT.dominates(BB, Last);
}

/// \p V's low byte as that of another value plus a constant.
static std::pair<Value *, uint8_t> decomposeByte(Value *V) {
  constexpr unsigned MaxDepth = 256;
  uint8_t Sum = 0;
  for (unsigned Depth = 0; Depth != MaxDepth; ++Depth) {
    Value *X;
    const APInt *C;
    if (match(V, m_Add(m_Value(X), m_APInt(C))))
      Sum += C->getLoBits(8).getZExtValue();
    else if (!(match(V, m_And(m_Value(X), m_APInt(C))) &&
               C->countr_one() >= 8) &&
             !match(V, m_ZExt(m_Value(X))) && !match(V, m_Trunc(m_Value(X))))
      break;
    if (X->getType()->getIntegerBitWidth() < 8)
      break;
    V = X;
  }
  return {V, Sum};
}

/// Only entries that the source wrote may be written back. That is all of them
/// once a counter modulo 256, which indexes stores, has come full circle.
std::optional<unsigned>
LoopAnalyzer::getTripsToWriteAll(ArrayRef<TableStore> Stores) const {
  SmallDenseMap<Value *, std::bitset<256>> Residues;
  for (const TableStore &S : Stores) {
    auto [Counter, Offset] = decomposeByte(S.Index.Word);
    auto *Phi = dyn_cast<PHINode>(Counter);
    if (S.Index.Shift || !Phi || Phi->getParent() != L.getHeader() ||
        !L.getLoopLatch() || !runsEveryIteration(S.Store->getParent(), L))
      continue;
    auto [Previous, Step] =
        decomposeByte(Phi->getIncomingValueForBlock(L.getLoopLatch()));
    unsigned Period = std::gcd(unsigned(Step), 256u);
    if (Previous == Phi && Residues[Phi].set(Offset % Period).count() == Period)
      return 256 / Period;
  }
  return std::nullopt;
}

/// The lowest or highest value that \p Address has in the loop.
const SCEV *LoopAnalyzer::getBound(const SCEV *Address, bool IsUpper) const {
  const auto *Walk = dyn_cast<SCEVAddRecExpr>(Address);
  if (!Walk || !L.contains(Walk->getLoop()))
    return canExpandBefore(Address, L, SE) ? Address : nullptr;
  const auto *Step = dyn_cast<SCEVConstant>(Walk->getStepRecurrence(SE));
  const SCEV *Repeats = SE.getBackedgeTakenCount(Walk->getLoop());
  if (!Step || !canExpandBefore(Repeats, L, SE))
    return nullptr;
  return getBound(Step->getAPInt().isNegative() == IsUpper
                      ? Walk->getStart()
                      : Walk->evaluateAtIteration(Repeats, SE),
                  IsUpper);
}

/// Each loop may move \p Address half as far as the one inside it, so that all
/// together cannot take it round more than once.
void LoopAnalyzer::addWrapChecks(const SCEV *Address, const BasicBlock *BB,
                                 AddressRange &R) const {
  R.MayWrap |= !runsEveryIteration(BB, L);
  uint64_t Distance = maxUIntN(M.XLen) / 2;
  for (const SCEVAddRecExpr *Walk; (Walk = dyn_cast<SCEVAddRecExpr>(Address)) &&
                                   L.contains(Walk->getLoop());
       Address = Walk->getStart()) {
    if (runsEveryIteration(BB, *Walk->getLoop()))
      continue;
    R.MayWrap = true;
    const SCEV *Repeats = SE.getBackedgeTakenCount(Walk->getLoop());
    APInt Step = cast<SCEVConstant>(Walk->getStepRecurrence(SE))->getAPInt();
    uint64_t Limit = (Distance /= 2) / Step.abs().getZExtValue();
    if (SE.getUnsignedRangeMax(Repeats).ugt(Limit))
      R.Limits.insert({Repeats, Limit});
  }
}

bool LoopAnalyzer::addRange(Instruction &Access,
                            SmallVectorImpl<AddressRange> &Ranges) const {
  const SCEV *Address = SE.getSCEV(getLoadStorePointerOperand(&Access));
  const SCEV *Begin = getBound(Address, false), *Last = getBound(Address, true);
  TypeSize Size = DL.getTypeStoreSize(getLoadStoreType(&Access));
  if (!Begin || !Last || Size.isScalable() ||
      getLoadStoreAddressSpace(&Access) != 0)
    return false;
  const SCEV *End = SE.getAddExpr(
      Last, SE.getConstant(DL.getIndexType(Address->getType()), Size));

  for (AddressRange &R : Ranges) {
    const auto *Lower = dyn_cast<SCEVConstant>(SE.getMinusSCEV(Begin, R.Begin));
    const auto *Higher = dyn_cast<SCEVConstant>(SE.getMinusSCEV(End, R.End));
    if (!Lower || !Higher)
      continue;
    R.Begin = Lower->getAPInt().isNegative() ? Begin : R.Begin;
    R.End = Higher->getAPInt().isNegative() ? R.End : End;
    addWrapChecks(Address, Access.getParent(), R);
    return true;
  }
  Ranges.push_back({Begin, End});
  addWrapChecks(Address, Access.getParent(), Ranges.back());
  return Ranges.size() <= MaxOverlapChecks;
}

AddressRange LoopAnalyzer::getRange(Value *Base, int64_t Begin,
                                    int64_t End) const {
  auto At = [&](int64_t Offset) {
    return SE.getAddExpr(SE.getSCEV(Base),
                         SE.getConstant(DL.getIndexType(Base->getType()),
                                        Offset, /*isSigned=*/true));
  };
  return {At(Begin), At(End)};
}

LoopKeys LoopAnalyzer::findKeys() {
  LoopKeys Keys;
  Value *Base = nullptr;
  int64_t Begin = INT64_MAX, End = INT64_MIN;
  for (BasicBlock *BB : L.blocks()) {
    if (!runsEveryIteration(BB, L))
      continue;
    for (Instruction &I : *BB) {
      auto *Load = dyn_cast<LoadInst>(&I);
      if (!Load || !Load->isSimple() || !M.isNative(Load->getType()) ||
          Load->getPointerAddressSpace() != 0 ||
          !L.hasLoopInvariantOperands(Load) || Keys.Loads.size() == MaxKeys)
        continue;
      int64_t Offset = 0;
      Value *From = GetPointerBaseWithConstantOffset(Load->getPointerOperand(),
                                                     Offset, DL);
      if (Base && Base != From)
        continue;
      Base = From;
      Begin = std::min(Begin, Offset);
      End =
          std::max<int64_t>(End, Offset + DL.getTypeStoreSize(Load->getType()));
      Keys.Loads.push_back(Load);
    }
  }
  if (Keys.Loads.size() < MinKeys)
    return {};

  Keys.Span = getRange(Base, Begin, End);
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB)
      if (isa<StoreInst>(I) &&
          !AA.isNoAlias(MemoryLocation::get(&I),
                        MemoryLocation::getBeforeOrAfter(Base)) &&
          !addRange(I, Keys.Others))
        return {};
  return Keys;
}

LoopKeys xcrypt::findLoopKeys(Loop &L, Function &F,
                              FunctionAnalysisManager &FAM) {
  return LoopAnalyzer(L, F, FAM).findKeys();
}

std::variant<LoopTables, StringRef>
LoopAnalyzer::run(const TableAccesses &Accesses) {
  for (BasicBlock *BB : L.blocks())
    if (BB->hasAddressTaken() ||
        any_of(*BB, [&](Instruction &I) { return isBarrier(I, M); }))
      return "the loop contains a call, an atomic or inline assembly";
  LoopTables Found{&L, getRepeats(L, SE), {}, {}, {}, {}};
  if (!Found.Repeats)
    return "the loop's trip count is not known on entry";

  ExistingTables Existing(*L.getLoopPredecessor(), M.TrustsArrayBounds, DT);
  Value *Base = nullptr;
  int64_t Begin = INT64_MAX, End = 0;
  for (const Lookup &X : Accesses.Lookups) {
    if (X.From.isConstant() || !isPlainAccess(X.From, X.Index, *X.Load, M) ||
        (Base && Base != X.From.Base) || !Existing.add(X, [&] {
          return runsEveryIteration(X.Load->getParent(), L);
        }))
      continue;
    Base = X.From.Base;
    Begin = std::min(Begin, X.From.Offset);
    End =
        std::max<int64_t>(End, X.From.Offset + (X.From.Stride << X.Index.Bits));
  }
  if (!Base)
    return "the table's size is not known";

  SmallPtrSet<Instruction *, 32> Own;
  for (const Lookup &X : Accesses.Lookups)
    if (isPlainAccess(X.From, X.Index, *X.Load, M) && Existing.covers(X)) {
      Found.Lookups.push_back(X);
      Own.insert(X.Load);
    }
  for (const TableStore &S : Accesses.Stores)
    if (isPlainAccess(S.To, S.Index, *S.Store, M) && Existing.contains(S.To)) {
      Found.Stores.push_back(S);
      Own.insert(S.Store);
    }

  bool IsWritten = !Found.Stores.empty();
  if (IsWritten) {
    std::optional<unsigned> Trips = getTripsToWriteAll(Found.Stores);
    if (!Trips || Existing.size() != 1 ||
        any_of(Found.Lookups, [](auto &X) { return X.Index.Bits != 8; }) ||
        any_of(Found.Stores, [](auto &S) { return S.Index.Bits != 8; }))
      return "the loop writes only some of the table's entries";
    Found.MinTrips = *Trips;
  }

  Found.Tables = getRange(Base, Begin, End);
  auto Where = MemoryLocation::getBeforeOrAfter(Base);
  for (BasicBlock *BB : L.blocks()) {
    for (Instruction &I : *BB) {
      // Its place may belong to another object by the time of the write-back.
      if (IsWritten && I.isLifetimeStartOrEnd() &&
          isModSet(AA.getModRefInfo(&I, Where)))
        return "the table does not outlive an iteration";
      if ((isa<StoreInst>(I) || (IsWritten && isa<LoadInst>(I))) &&
          !Own.contains(&I) && !AA.isNoAlias(MemoryLocation::get(&I), Where) &&
          !addRange(I, Found.Others))
        return "the loop may reach the table through another pointer";
    }
  }
  return Found;
}

std::variant<LoopTables, StringRef>
xcrypt::analyzeLoopTables(Loop &L, const TableAccesses &Accesses, Function &F,
                          FunctionAnalysisManager &FAM) {
  return LoopAnalyzer(L, F, FAM).run(Accesses);
}

void xcrypt::forEachLoopWithTables(
    Function &F, FunctionAnalysisManager &FAM,
    function_ref<bool(Loop &, const TableAccesses &)> Try) {
  const TableAccesses &All = FAM.getResult<LookupAnalysis>(F);
  if (all_of(All.Lookups, [](const Lookup &X) { return X.From.isConstant(); }))
    return;
  LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);
  DenseMap<Loop *, TableAccesses> ByLoop;
  for (const Lookup &X : All.Lookups)
    for (Loop *L = LI.getLoopFor(X.Load->getParent()); L;
         L = L->getParentLoop())
      ByLoop[L].Lookups.push_back(X);
  for (const TableStore &S : All.Stores)
    for (Loop *L = LI.getLoopFor(S.Store->getParent()); L;
         L = L->getParentLoop())
      ByLoop[L].Stores.push_back(S);

  // LoopInfo lists the outermost loops last first, and the others first first.
  SmallVector<Loop *> Worklist(LI.begin(), LI.end());
  while (!Worklist.empty()) {
    Loop *L = Worklist.pop_back_val();
    const TableAccesses &Inside = ByLoop[L];
    if (any_of(Inside.Lookups,
               [](const Lookup &X) { return !X.From.isConstant(); }) &&
        !Try(*L, Inside))
      append_range(Worklist, reverse(L->getSubLoops()));
  }
}
