//===- WordTrips.cpp - Many trips of a loop at once -----------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Three parts stand for N trips, which begin at the entry and end at the cut, a
// branch that follows the last byte:
//
//   the counting of the first trip, and the tests that find N;
//   N bytes of each buffer, as words;
//   the counting of the last trip, up to the cut.
//
// Legality: if each value that the first trip hands on has moved by its step,
// then by induction it does so until a counter wraps or a comparison changes,
// and N stops short of both. So the source makes these N trips, which have no
// call, and touches the very bytes that the words do. A variable is loaded only
// behind the branches that lead to its load, and no buffer overlaps one unless
// both are only read.
//
// Words put the accesses of neighbouring trips in another order, which matters
// only if two buffers are less than a word apart, but not equal. That is
// tested, and cannot be if both are aligned.
//
// A lookup gives what it gave, since no store of the N trips reaches its table.
//
// A position that is constant after the rare path, and is certain to lead back
// there after N trips, is periodic. If all other counters are independent of it
// and of that path, then the source alternates N trips and the path for as long
// as those counters allow, and so do the words.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Bytes/WordTrips.h"
#include "XCrypt/Analysis/DataSources.h"
#include "XCrypt/Transforms/Bytes/WordEmitter.h"
#include "XCrypt/Transforms/Utils/RegionMarks.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

static constexpr int64_t MaxUnrolledWords = 8;

namespace {

class Builder {
public:
  Builder(const ByteTrip &Trip, const WordEntry &Entry, BasicBlock *Otherwise,
          const Machine &M, AAResults &AA, const DataSources &Sources)
      : Trip(Trip), Entry(Entry), Otherwise(Otherwise), M(M), AA(AA),
        Sources(Sources), B(*Entry.Gate->getParent(), M), Width(M.XLen / 8),
        Variables(Trip.Variables.size()) {}

  std::variant<WordTrips, Refusal> run(bool Repeats);

private:
  /// An operation on bytes, with the operands that it has in the first trip.
  struct Operation {
    Instruction *I;
    SmallVector<Value *, 2> Operands;
    bool IsPeriodic;

    Value *getAddress() const { return Operands.back(); }
  };

  bool findCut();
  void findNeededInLastTrip();
  BasicBlock *addBlock(const Twine &Name);
  Value *get(Value *V);
  void takePhis(BasicBlock &BB, BasicBlock *From);
  Value *copy(Instruction &I);
  void refuse(Refusal Why);
  void requirePublic(Value *Tested);
  void require(Value *Condition, bool IsNew, BasicBlock *Else = nullptr);
  void limit(Instruction &For, Value *To, Value *From, int64_t More,
             bool IsNew);
  void limitByComparison(ICmpInst &Compare, int64_t Spare);
  void limitByWrap(Instruction &I, int64_t Spare);
  void loadVariable(LoadInst &Load);
  void addLookup(Instruction &Load, const ByteTrip::Substitution &Of);
  void emitFirstTrip();
  bool isPeriodic() const;
  Value *emitLeast(Value *Most);
  void emitCount();
  void requireApart();
  bool pays() const;
  Value *emitLookups(const Operation &O);
  void emitWord(int64_t Offset, Value *Done);
  void emitRarePath();
  void emitWords();
  void replay(BasicBlock &BB);
  BranchInst *endLike(BasicBlock &BB);
  BranchInst *emitLastTrip();
  bool skipToRarePath(BranchInst &Last);
  Refusal discard();

  const ByteTrip &Trip;
  const WordEntry &Entry;
  BasicBlock *Otherwise;
  const Machine &M;
  AAResults &AA;
  const DataSources &Sources;
  WordEmitter B;
  const int64_t Width;

  /// The trip's blocks from the entry on; Cut of them come before the cut.
  SmallVector<BasicBlock *, 4> Order;
  size_t Cut = 0;
  SmallPtrSet<Value *, 16> NeededInLastTrip;

  MapVector<Value *, Value *> Values, Carried;
  SmallVector<Value *, 2> Variables;
  SmallVector<std::pair<unsigned, Value *>, 2> FirstLoaded;
  SmallVector<Operation, 8> Operations;
  SmallDenseMap<Value *, Value *> Words;
  SmallVector<Value *, 4> Assumed;
  /// Each compares a bound on the number of trips with the least that will do.
  SmallVector<ICmpInst *, 2> Limits;
  uint64_t MaxCount = UINT64_MAX;
  /// The number of trips, and for the periodic values that of one block.
  Value *Count = nullptr;
  int64_t Period = 0;
  SmallPtrSet<const Value *, 16> Periodic;
  bool CanRepeat = true;
  /// Whether a variable has been loaded ahead of a store that might change it,
  /// and whether a branch has been decided since.
  bool MayBeStale = false, MayHaveStrayed = false;

  WordTrips Result;
  std::optional<Refusal> Refused;
};

} // namespace

bool Builder::findCut() {
  Order = Trip.Blocks;
  auto HasBytes = [&](BasicBlock *BB) {
    return any_of(*BB, [&](Instruction &I) { return Trip.Bytes.contains(&I); });
  };
  auto *Start = find(Order, Entry.Start);
  if (Start == Order.end() || (std::any_of(Order.begin(), Start, HasBytes) &&
                               std::any_of(Start, Order.end(), HasBytes)))
    return false;
  std::rotate(Order.begin(), Start, Order.end());
  // From outside, a jump into the middle of the loop would make it irreducible.
  Cut = Order.size();
  while (Entry.Reason && !HasBytes(Order[Cut - 1]))
    --Cut;
  return true;
}

/// The last trip may wrap, or change an outcome, in all that is not found here.
void Builder::findNeededInLastTrip() {
  for (BasicBlock *BB : reverse(ArrayRef(Order).take_front(Cut)))
    for (Instruction &I : reverse(*BB)) {
      if (!NeededInLastTrip.contains(&I) && !Trip.Bytes.contains(&I) &&
          (!I.isTerminator() || BB == Order[Cut - 1]))
        continue;
      NeededInLastTrip.insert(I.value_op_begin(), I.value_op_end());
      if (auto It = Trip.VariableOf.find(&I); It != Trip.VariableOf.end())
        NeededInLastTrip.insert(Trip.Variables[It->second].Store);
    }
}

BasicBlock *Builder::addBlock(const Twine &Name) {
  return Result.Blocks.emplace_back(BasicBlock::Create(
      B.getContext(), Name, Entry.Old->getParent(), Entry.Old));
}

Value *Builder::get(Value *V) {
  if (Value *Known = Values.lookup(V))
    return Known;
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !is_contained(Order, I->getParent()) || Trip.Bytes.contains(I))
    return V;
  // It comes before the entry in its trip. On a rare path its bound will do.
  Value *Before = V;
  if (Entry.Reason && Entry.Reason->getOperand(0) == V &&
      isa<ConstantInt>(Entry.Reason->getOperand(1)))
    Before = Entry.Reason->getOperand(1);
  return Carried[V] = Before;
}

void Builder::takePhis(BasicBlock &BB, BasicBlock *From) {
  SmallVector<Value *, 8> Incoming;
  for (PHINode &Phi : BB.phis())
    Incoming.push_back(get(Phi.getIncomingValueForBlock(From)));
  for (auto [Phi, V] : zip_equal(BB.phis(), Incoming))
    Values[&Phi] = V;
}

Value *Builder::copy(Instruction &I) {
  if (match(&I, m_DisjointOr(m_Value(), m_Value())))
    return B.CreateAdd(get(I.getOperand(0)), get(I.getOperand(1)));
  Instruction *Copy = B.Insert(I.clone());
  Copy->dropPoisonGeneratingAnnotations();
  Copy->dropUBImplyingAttrsAndMetadata();
  for (Use &Operand : Copy->operands())
    Operand = get(Operand);
  Value *Simpler = simplifyInstruction(Copy, {I.getDataLayout()});
  if (!Simpler)
    return Copy;
  Copy->eraseFromParent();
  return Simpler;
}

void Builder::refuse(Refusal Why) {
  if (!Refused)
    Refused = std::move(Why);
}

void Builder::requirePublic(Value *Tested) {
  if (!Refused && dependsOnData(Tested, Sources))
    refuse({"a test of its addresses or counters could show data",
            "pass pointers to the first bytes"});
}

/// A condition is new unless the source branches on what it shows.
void Builder::require(Value *Condition, bool IsNew, BasicBlock *Else) {
  if (match(Condition, m_One()))
    return;
  if (isa<Constant>(Condition))
    return refuse({});
  if (IsNew || M.ConstantTime)
    requirePublic(Condition);
  BasicBlock *Next = addBlock("bytes.test");
  markRuntimeCheck(
      *B.CreateCondBr(B.freeze(Condition), Next, Else ? Else : Entry.Old));
  B.SetInsertPoint(Next);
}

/// Allows \p To - \p From + \p More trips. If that sum wraps, it allows fewer.
void Builder::limit(Instruction &For, Value *To, Value *From, int64_t More,
                    bool IsNew) {
  Value *Bound = B.subtract(To, From);
  if (auto *Known = dyn_cast<ConstantInt>(Bound))
    Bound =
        B.getInt(Known->getValue().zext(M.XLen).uadd_sat(APInt(M.XLen, More)));
  else if (Bound->getType() == B.XLenTy)
    Bound = B.subtract(To, From, More);
  else
    Bound = B.advance(B.CreateZExt(Bound, B.XLenTy), More);
  const APInt *Most;
  if (match(Bound,
            m_CombineOr(m_APInt(Most), m_UMin(m_Value(), m_APInt(Most)))))
    MaxCount = std::min(MaxCount, Most->getZExtValue());
  if (isa<ConstantInt>(Bound) != Periodic.contains(&For))
    CanRepeat = false;
  if (isa<ConstantInt>(Bound))
    return;
  Limits.push_back(
      B.Insert(new ICmpInst(ICmpInst::ICMP_UGE, B.freeze(Bound),
                            B.getXLen(Entry.Reason ? MinBlock : MinLength))));
  require(Limits.back(), IsNew);
}

void Builder::limitByComparison(ICmpInst &Compare, int64_t Spare) {
  bool Outcome = Trip.Outcomes.lookup(&Compare);
  ICmpInst::Predicate Test =
      Outcome ? Compare.getPredicate() : Compare.getInversePredicate();
  Value *Left = get(Compare.getOperand(0)), *Right = get(Compare.getOperand(1));
  bool IsNew = none_of(Order, [&](BasicBlock *BB) {
    return is_contained(BB->getTerminator()->operand_values(), &Compare);
  });
  if (!Compare.isEquality())
    require(B.CreateICmp(Test, Left, Right), IsNew);
  if (Trip.getStep(Compare.getOperand(0)) > Trip.getStep(Compare.getOperand(1)))
    std::swap(Left, Right);
  limit(Compare, Left, Right, Spare + ICmpInst::isTrueWhenEqual(Test), IsNew);
  Values[&Compare] = B.getInt1(Outcome);
}

/// For an extension or a mask, which follows its operand only within a range.
void Builder::limitByWrap(Instruction &I, int64_t Spare) {
  bool IsMask = !isa<CastInst>(I);
  Value *Now = IsMask ? Values[&I] : get(I.getOperand(0));
  unsigned Bits = Now->getType()->getIntegerBitWidth();
  APInt Least =
      isa<SExtInst>(I) ? APInt::getSignedMinValue(Bits) : APInt(Bits, 0);
  if (Trip.getStep(&I) < 0)
    limit(I, Now, B.getInt(Least), Spare + 1, /*IsNew=*/true);
  else
    limit(I, IsMask ? I.getOperand(1) : B.getInt(Least - 1), Now, Spare + 1,
          /*IsNew=*/true);
}

void Builder::loadVariable(LoadInst &Load) {
  unsigned Index = Trip.VariableOf.lookup(&Load);
  Value *&Current = Variables[Index];
  if (!Current) {
    if (MayHaveStrayed)
      refuse({});
    if (BasicBlock *Before = Entry.Gate->getSinglePredecessor();
        Before && Entry.Reason) {
      BasicBlock::iterator From = Before->end();
      Current = FindAvailableLoadedValue(&Load, Before, From);
    }
    if (!isa_and_nonnull<ConstantInt>(Current) ||
        Current->getType() != Load.getType()) {
      const ByteTrip::Variable &V = Trip.Variables[Index];
      if (V.Ty->isPointerTy())
        requirePublic(V.Base);
      LoadInst *Copy = B.CreateAlignedLoad(V.Ty, B.advance(V.Base, V.Offset),
                                           Load.getAlign());
      Copy->copyMetadata(Load, LLVMContext::MD_annotation);
      Current = B.freeze(Copy);
    }
    FirstLoaded.emplace_back(Index, Current);
  }
  MayBeStale |= any_of(Operations, [](auto &O) { return isa<StoreInst>(O.I); });
  Values[&Load] = Current;
}

/// Its operands are the index and the address of entry 0.
void Builder::addLookup(Instruction &Load, const ByteTrip::Substitution &Of) {
  Values[Of.Steps.front()] =
      Constant::getNullValue(Of.Steps.front()->getType());
  for (Instruction *Step : drop_begin(Of.Steps)) {
    Value *Copy = copy(*Step);
    Values[Step] = Copy;
  }
  Operations.push_back({&Load, {get(Of.Byte), Values[Of.Steps.back()]}, false});
  for (Instruction *Step : Of.Steps)
    Values.erase(Step);
}

void Builder::emitFirstTrip() {
  takePhis(*Entry.Start, Entry.Old);
  for (PHINode &Phi : Entry.Start->phis()) {
    if (Trip.Bytes.contains(&Phi))
      return refuse({});
    Carried[&Phi] = Values[&Phi];
  }
  for (auto [Index, BB] : enumerate(Order)) {
    for (Instruction &I : make_range(BB->getFirstNonPHIIt(),
                                     BB->getTerminator()->getIterator())) {
      if (I.isDebugOrPseudoInst())
        continue;
      B.SetCurrentDebugLocation(I.getDebugLoc());
      int64_t Spare = Index >= Cut || !NeededInLastTrip.contains(&I);
      if (auto It = Trip.Lookups.find(&I); It != Trip.Lookups.end()) {
        addLookup(I, It->second);
      } else if (Trip.Bytes.contains(&I)) {
        // This is part of a lookup's address.
        if (!isa<StoreInst>(I) && !I.getType()->isIntegerTy(8))
          continue;
        Operations.push_back(
            {&I, {}, Periodic.contains(getLoadStorePointerOperand(&I))});
        for (Value *Operand : I.operand_values())
          Operations.back().Operands.push_back(get(Operand));
      } else if (auto *Load = dyn_cast<LoadInst>(&I)) {
        loadVariable(*Load);
      } else if (isa<StoreInst>(I)) {
        Variables[Trip.VariableOf.lookup(&I)] = get(I.getOperand(0));
      } else if (Trip.Outcomes.contains(&I)) {
        limitByComparison(cast<ICmpInst>(I), Spare);
      } else {
        Value *Copy = copy(I);
        Values[&I] = Copy;
        if (Trip.getStep(&I) &&
            (isa<ZExtInst, SExtInst>(I) || I.getOpcode() == Instruction::And))
          limitByWrap(I, Spare);
      }
    }
    BasicBlock *Next = Order[(Index + 1) % Order.size()];
    auto *Branch = cast<BranchInst>(BB->getTerminator());
    if (Branch->isConditional()) {
      Value *Taken = get(Branch->getCondition());
      MayHaveStrayed |= MayBeStale && !isa<Constant>(Taken);
      if (Branch->getSuccessor(0) != Next)
        Taken = B.CreateNot(Taken);
      for (Value *Earlier : Assumed)
        if (auto Implied =
                isImpliedCondition(Earlier, Taken, BB->getDataLayout()))
          Taken = B.getInt1(*Implied);
      Assumed.push_back(Taken);
      require(Taken, /*IsNew=*/false, Otherwise);
    }
    takePhis(*Next, BB);
  }

  auto RequireStep = [&](Value *Before, Value *After, int64_t Step) {
    if (Before == After && !Step)
      return;
    require(Step ? B.CreateIsNull(B.subtract(After, Before, -Step))
            : After->getType()->isIntOrPtrTy() ? B.CreateICmpEQ(After, Before)
                                               : B.getFalse(),
            /*IsNew=*/true);
  };
  for (auto [V, Before] : Carried)
    RequireStep(Before, Values[V], Trip.getStep(V));
  for (auto [Index, Before] : FirstLoaded)
    RequireStep(Before, Variables[Index], Trip.getStep(Trip.Variables[Index]));
}

bool Builder::isPeriodic() const {
  auto IsPassedOn = [&](PHINode &Phi) {
    return Periodic.contains(&Phi) ||
           Phi.getIncomingValueForBlock(Entry.Old) ==
               Phi.getIncomingValueForBlock(Order.back());
  };
  return CanRepeat && Trip.Variables.empty() && Trip.Direction > 0 &&
         !Limits.empty() && isPowerOf2_64(MaxCount) &&
         MaxCount <= uint64_t(MaxUnrolledWords * Width) &&
         all_of(Entry.Start->phis(), IsPassedOn) &&
         all_of(Carried, [&](const auto &Each) {
           return !Periodic.contains(Each.first) || isa<Constant>(Each.second);
         });
}

/// Of the limits, and of \p Most unless that is null.
Value *Builder::emitLeast(Value *Most) {
  for (ICmpInst *Limit : Limits)
    Most = Most ? B.CreateBinaryIntrinsic(Intrinsic::umin, Limit->getOperand(0),
                                          Most)
                : Limit->getOperand(0);
  return Most;
}

/// A multiple of the width. A short block is taken whole or not at all.
void Builder::emitCount() {
  if (MaxCount < MinBlock || (Limits.empty() && !isUInt<30>(MaxCount)) ||
      (!Periodic.empty() && !isPeriodic()))
    return refuse({});
  if (!Limits.empty() && MaxCount > uint64_t(MaxUnrolledWords * Width)) {
    Value *Most =
        MaxCount < maxUIntN(M.XLen) ? B.getIntN(M.XLen, MaxCount) : nullptr;
    Count = B.CreateAnd(emitLeast(Most), B.getXLen(-Width));
    return;
  }
  Count = B.getXLen(MaxCount & -Width);
  for (ICmpInst *Limit : Limits)
    Limit->setOperand(1, Count);
  if (!Periodic.empty()) {
    Period = MaxCount;
    Count = B.CreateAnd(emitLeast(nullptr), B.getXLen(-Period));
  }
}

/// The count in these tests is as public as those that it came from.
void Builder::requireApart() {
  auto MayOverlap = [&](Value *P, Value *Q) {
    return !AA.isNoAlias(
        MemoryLocation::getBeforeOrAfter(getUnderlyingObject(P)),
        MemoryLocation::getBeforeOrAfter(getUnderlyingObject(Q)));
  };
  SmallVector<const Operation *, 8> Accesses;
  SmallMapVector<Value *, bool, 4> IsWritten;
  for (const Operation &O : Operations)
    if (isa<LoadInst, StoreInst>(O.I) && !Trip.Lookups.contains(O.I)) {
      Accesses.push_back(&O);
      IsWritten[O.getAddress()] |= isa<StoreInst>(O.I);
    }

  bool IsUp = Trip.Direction > 0;
  if (M.HasMisalignedAccess) {
    // The last is the way in which their distance drifts from block to block.
    SmallSetVector<std::tuple<Value *, Value *, int>, 8> Pairs;
    for (auto [Index, Later] : enumerate(Accesses))
      for (const Operation *Earlier : ArrayRef(Accesses).take_front(Index))
        if ((isa<StoreInst>(Earlier->I) || isa<StoreInst>(Later->I)) &&
            MayOverlap(Earlier->getAddress(), Later->getAddress()))
          Pairs.insert({Earlier->getAddress(), Later->getAddress(),
                        Earlier->IsPeriodic - Later->IsPeriodic});
    for (auto [Earlier, Later, Drift] : Pairs) {
      if (!IsUp || Drift > 0)
        std::swap(Earlier, Later);
      requirePublic(B.subtract(Later, Earlier));
      require(B.avoidsDistances(Later, Earlier, Drift > 0 ? 1 - Width : 1,
                                Drift ? B.advance(Count, Width - 1 - Period)
                                      : B.getXLen(Width - 1)),
              /*IsNew=*/false);
    }
  } else {
    SmallVector<Value *, 4> Edges;
    for (Value *First : make_first_range(IsWritten))
      Edges.push_back(B.advance(First, !IsUp));
    require(B.areAligned(Edges, Align(Width)), /*IsNew=*/true);
  }

  auto RequireApartFrom = [&](Value *Base, int64_t Offset, int64_t Last,
                              bool IsStored) {
    for (auto [First, Writes] : IsWritten) {
      if ((!Writes && !IsStored) || !MayOverlap(First, Base))
        continue;
      Value *Address = B.advance(Base, Offset), *Span = B.advance(Count, Last);
      requirePublic(B.subtract(Address, First));
      require(IsUp ? B.avoidsDistances(Address, First, -Last, Span)
                   : B.avoidsDistances(First, Address, 0, Span),
              /*IsNew=*/false);
    }
  };
  for (const ByteTrip::Variable &V : Trip.Variables)
    RequireApartFrom(V.Base, V.Offset,
                     Entry.Gate->getDataLayout().getTypeStoreSize(V.Ty) - 1,
                     V.Store);
  for (const Operation &O : Operations) {
    if (!Trip.Lookups.contains(O.I) || pointsToConstant(O.getAddress()))
      continue;
    const ByteTrip::Substitution &Of = Trip.Lookups.at(O.I);
    RequireApartFrom(O.getAddress(), 0, Of.Mask * Of.Stride,
                     /*IsStored=*/false);
    // A variable is stored only after the last word.
    if (any_of(Trip.Variables, [&](const ByteTrip::Variable &V) {
          return V.Store && MayOverlap(O.getAddress(), V.Base);
        }))
      refuse({"a counter in memory may lie in its table",
              "count in a local variable"});
  }
}

/// For the least count, words must take a third off.
bool Builder::pays() const {
  auto *Known = dyn_cast<ConstantInt>(Count);
  uint64_t Trips = Known ? Known->getZExtValue() : std::max(Period, MinLength);
  auto GetCost = [&](ArrayRef<BasicBlock *> Blocks) {
    uint64_t Cost = 0;
    for (BasicBlock *BB : Blocks)
      for (Instruction &I : BB->instructionsWithoutDebug())
        Cost += M.getCost(I);
    return Cost;
  };
  uint64_t Each = GetCost(Order);
  // A lookup takes about one instruction for each byte: two in memory, and
  // much less on chip.
  uint64_t ForLookups = Trip.Lookups.size() * Trips;
  return 3 * (GetCost(Result.Blocks) + Each * Trips / Width + ForLookups) <=
         2 * Each * Trips;
}

/// In words of four lanes, which is what cx.ptlus gives.
Value *Builder::emitLookups(const Operation &O) {
  const ByteTrip::Substitution &Of = Trip.Lookups.at(O.I);
  Type *Entry = ArrayType::get(B.getInt8Ty(), Of.Stride);
  auto Join = [&](Value *Low, Value *Part, unsigned Byte, Type *Ty) {
    Value *Both =
        B.CreateOr(Low, B.CreateShl(B.CreateZExt(Part, Ty), 8 * Byte));
    if (auto *Or = dyn_cast<PossiblyDisjointInst>(Both))
      Or->setIsDisjoint(true);
    return Both;
  };
  Value *All = B.getXLen(0);
  for (unsigned First = 0; First != Width; First += 4) {
    Value *Lanes = B.getInt32(0);
    for (unsigned Lane : seq(4)) {
      Value *Index = B.CreateAnd(
          B.CreateLShr(Words[O.Operands[0]], 8 * (First + Lane) + Of.Shift),
          Of.Mask);
      LoadInst *Load = B.CreateLoad(B.getInt8Ty(),
                                    B.CreateGEP(Entry, O.getAddress(), Index));
      Load->copyMetadata(*O.I, B.getContext().getMDKindID("xcrypt.row"));
      Lanes = Join(Lanes, Load, Lane, B.getInt32Ty());
    }
    All = Join(All, Lanes, First, B.XLenTy);
  }
  return All;
}

/// The word that follows the first \p Offset bytes, and \p Done more if not
/// null.
void Builder::emitWord(int64_t Offset, Value *Done) {
  Align Alignment(M.HasMisalignedAccess ? 1 : Width);
  for (const Operation &O : Operations) {
    const auto &[I, Operands, IsPeriodic] = O;
    B.SetCurrentDebugLocation(I->getDebugLoc());
    if (Trip.Lookups.contains(I)) {
      Value *Word = emitLookups(O);
      Words[I] = Word;
      continue;
    }
    if (I->isShift()) {
      unsigned Distance = cast<ConstantInt>(Operands[1])->getZExtValue();
      Value *Word = B.CreateAnd(B.CreateLShr(Words[Operands[0]], Distance),
                                B.repeat(B.getInt8(0xff >> Distance)));
      Words[I] = Word;
      continue;
    }
    if (I->isBitwiseLogicOp()) {
      Value *Word = B.CreateBinOp(cast<BinaryOperator>(I)->getOpcode(),
                                  Words[Operands[0]], Words[Operands[1]]);
      Words[I] = Word;
      continue;
    }
    Value *Address = B.advance(Operands.back(),
                               Trip.Direction > 0 ? Offset : 1 - Width - Offset,
                               Done && !IsPeriodic ? Trip.Direction : 0, Done);
    if (isa<LoadInst>(I))
      Words[I] = B.CreateAlignedLoad(B.XLenTy, Address, Alignment);
    else
      B.CreateAlignedStore(Words[Operands[0]], Address, Alignment);
  }
}

void Builder::emitRarePath() {
  BasicBlock *Next = addBlock("words.next");
  ValueToValueMapTy Copies;
  Copies[Order.back()] = B.GetInsertBlock();
  Copies[Entry.Gate] = Next;
  size_t First = Result.Blocks.size();
  for (BasicBlock *BB : Entry.RarePath) {
    Result.Blocks.push_back(
        CloneBasicBlock(BB, Copies, ".words", BB->getParent()));
    Copies[BB] = Result.Blocks.back();
  }
  remapInstructionsInBlocks(ArrayRef(Result.Blocks).drop_front(First), Copies);
  B.CreateBr(Result.Blocks[First]);
  B.SetInsertPoint(Next);
}

void Builder::emitWords() {
  for (const Operation &O : Operations)
    for (Value *V : O.Operands)
      if (V->getType()->isIntegerTy() && !Trip.Bytes.contains(V))
        Words[V] = B.repeat(V);
  auto EmitBytes = [&](int64_t Bytes, Value *Done) {
    for (int64_t Offset = 0; Offset != Bytes; Offset += Width)
      emitWord(Offset, Done);
  };
  if (auto *Known = dyn_cast<ConstantInt>(Count);
      Known && Known->getSExtValue() <= MaxUnrolledWords * Width)
    return EmitBytes(Known->getSExtValue(), nullptr);

  BasicBlock *Before = B.GetInsertBlock(), *Body = addBlock("words"),
             *After = addBlock("words.done");
  // The first block has been through the rare path already.
  EmitBytes(Period, nullptr);
  if (Period)
    B.CreateCondBr(B.CreateICmpEQ(Count, B.getXLen(Period)), After, Body);
  else
    B.CreateBr(Body);
  B.SetInsertPoint(Body);
  PHINode *Done = B.CreatePHI(B.XLenTy, 2);
  if (Period)
    emitRarePath();
  int64_t Each = std::max(Period, Width);
  Value *Next = B.Insert(BinaryOperator::CreateNUWAdd(Done, B.getXLen(Each)));
  Done->addIncoming(B.getXLen(Period), Before);
  Done->addIncoming(Next, B.GetInsertBlock());
  SmallDenseMap<Value *, Value *> Earlier = Words;
  EmitBytes(Each, Done);
  BasicBlock *Latch = B.GetInsertBlock();
  B.CreateCondBr(B.CreateICmpEQ(Next, Count), After, Body);
  B.SetInsertPoint(After);
  for (const Operation &O : Operations)
    if (Value *First = Earlier.lookup(O.I)) {
      PHINode *Last = B.CreatePHI(B.XLenTy, 2);
      Last->addIncoming(First, Before);
      Last->addIncoming(std::exchange(Words[O.I], Last), Latch);
    }
}

/// Copies the counting in \p BB as it is, with no assumption.
void Builder::replay(BasicBlock &BB) {
  for (Instruction &I : BB.instructionsWithoutDebug()) {
    if (isa<PHINode>(I) || I.isTerminator())
      continue;
    B.SetCurrentDebugLocation(I.getDebugLoc());
    Value *Own = nullptr;
    if (Trip.Bytes.contains(&I)) {
      if (Value *Word = Words.lookup(&I))
        Own = B.CreateTrunc(
            B.CreateLShr(Word, Trip.Direction > 0 ? M.XLen - 8 : 0),
            I.getType());
    } else if (isa<StoreInst>(I)) {
      Variables[Trip.VariableOf.lookup(&I)] = get(I.getOperand(0));
    } else {
      Own = isa<LoadInst>(I) ? Variables[Trip.VariableOf.lookup(&I)] : copy(I);
    }
    if (Own)
      Values[&I] = Own;
  }
}

BranchInst *Builder::endLike(BasicBlock &BB) {
  Result.Ends.push_back({B.GetInsertBlock(), &BB, Values});
  auto *Branch = cast<BranchInst>(BB.getTerminator());
  if (Branch->isUnconditional())
    return B.CreateBr(Branch->getSuccessor(0));
  Value *Condition = get(Branch->getCondition());
  if (auto *Known = dyn_cast<ConstantInt>(Condition))
    return B.CreateBr(Branch->getSuccessor(Known->isZero()));
  return B.CreateCondBr(Condition, Branch->getSuccessor(0),
                        Branch->getSuccessor(1));
}

BranchInst *Builder::emitLastTrip() {
  // The first trip has left the values with which the second begins.
  for (auto &[Old, New] : Values)
    New = B.advance(New, -2 * Trip.getStep(Old), Trip.getStep(Old),
                    Periodic.contains(Old) ? B.getXLen(Period) : Count);
  for (auto [V, Current] : zip_equal(Trip.Variables, Variables))
    Current = B.advance(Current, -2 * Trip.getStep(V), Trip.getStep(V), Count);
  for (size_t Index = 0; Index != Cut; ++Index) {
    if (Index)
      takePhis(*Order[Index], Order[Index - 1]);
    replay(*Order[Index]);
  }
  for (auto [V, Current] : zip_equal(Trip.Variables, Variables))
    if (V.Store)
      B.CreateAlignedStore(Current, B.advance(V.Base, V.Offset),
                           V.Store->getAlign());
  return endLike(*Order[Cut - 1]);
}

/// After a whole block it is often certain that the next one is due, unless the
/// loop ends.
bool Builder::skipToRarePath(BranchInst &Last) {
  auto IsRare = [&](BranchInst &Branch) {
    return Branch.isUnconditional() &&
           !is_contained(Order, Branch.getSuccessor(0));
  };
  if (Cut == Order.size())
    return IsRare(Last);
  if (!is_contained(Last.successors(), Order[Cut]) ||
      any_of(*Order[Cut], IsaPred<StoreInst>))
    return false;
  BasicBlock *Again = addBlock("words.again");
  B.SetInsertPoint(Again);
  takePhis(*Order[Cut], Order[Cut - 1]);
  replay(*Order[Cut]);
  if (!IsRare(*endLike(*Order[Cut]))) {
    Result.Ends.pop_back();
    Result.Blocks.pop_back_val()->eraseFromParent();
    return false;
  }
  Last.replaceSuccessorWith(Order[Cut], Again);
  return Cut + 1 == Order.size() &&
         !Periodic.contains(Order[Cut - 1]->getTerminator());
}

Refusal Builder::discard() {
  for (BasicBlock *BB : Result.Blocks)
    BB->dropAllReferences();
  for (BasicBlock *BB : Result.Blocks)
    BB->eraseFromParent();
  return Refused.value_or(Refusal{});
}

std::variant<WordTrips, Refusal> Builder::run(bool Repeats) {
  if (!findCut())
    return Refusal{};
  if (Repeats)
    Periodic = Trip.getConnected(*Entry.Reason);
  findNeededInLastTrip();
  B.SetInsertPoint(addBlock("bytes.test"));
  emitFirstTrip();
  emitCount();
  if (!Refused)
    requireApart();
  if (!Refused && !pays())
    refuse({"the tests of its buffers would cost too much",
            "declare them restrict"});
  if (Refused)
    return discard();
  emitWords();
  if (!skipToRarePath(*emitLastTrip()) && Repeats)
    return discard();
  return std::move(Result);
}

std::variant<WordTrips, Refusal>
xcrypt::emitWordTrips(const ByteTrip &Trip, const WordEntry &Entry,
                      BasicBlock *Otherwise, const Machine &M, AAResults &AA,
                      const DataSources &Sources) {
  auto Emit = [&](bool Repeats) {
    return Builder(Trip, Entry, Otherwise, M, AA, Sources).run(Repeats);
  };
  if (!Entry.RarePath.empty())
    if (auto Result = Emit(/*Repeats=*/true);
        std::holds_alternative<WordTrips>(Result))
      return Result;
  return Emit(/*Repeats=*/false);
}
