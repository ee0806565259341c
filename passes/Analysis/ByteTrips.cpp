//===- ByteTrips.cpp - Trips that combine one byte each -------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The step of what one trip hands to the next is guessed. All others follow
// from those, and at the end each guess must have led back to itself.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/ByteTrips.h"
#include "XCrypt/Analysis/Accesses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

/// A mode that hashes as it encrypts takes 35 instructions for a byte, in four
/// ways if the direction is tested twice.
static constexpr unsigned MaxInstructions = 64, MaxWays = 4;
static constexpr unsigned MaxVisitedBlocks = 64, MaxVariables = 4;

BasicBlock *ByteTrip::getPrevious(const BasicBlock *BB) const {
  return BB == Blocks.front() ? Blocks.back() : *std::prev(find(Blocks, BB));
}

SmallPtrSet<const Value *, 16>
ByteTrip::getConnected(const Instruction &I) const {
  SmallPtrSet<const Value *, 16> Found;
  for (SmallVector<const Value *> Worklist{&I}; !Worklist.empty();) {
    const auto *Next = dyn_cast<Instruction>(Worklist.pop_back_val());
    if (!Next || !is_contained(Blocks, Next->getParent()) ||
        Bytes.contains(Next) || !Found.insert(Next).second)
      continue;
    append_range(Worklist, Next->operand_values());
    append_range(Worklist, Next->users());
  }
  return Found;
}

namespace {

class Describer {
public:
  Describer(const Loop &L, ArrayRef<BasicBlock *> Blocks, unsigned XLen)
      : L(L), DL(L.getHeader()->getDataLayout()), XLen(XLen) {
    Trip.Blocks.assign(Blocks.begin(), Blocks.end());
  }

  std::optional<ByteTrip> run();

private:
  bool addIfVariable(Instruction &Access);
  Value *getSource(Value *V) const;
  int64_t guessStep(Value *V) const;
  std::optional<int64_t> findStep(Instruction &I) const;
  bool addComparison(ICmpInst &Compare);
  bool addAccess(Instruction &Access);
  bool addLookup(ZExtInst &Index, Instruction *Next);
  bool add(Instruction &I);

  const Loop &L;
  const DataLayout &DL;
  unsigned XLen;
  ByteTrip Trip;
};

} // namespace

/// Fails if \p Access might share only some bytes with a variable that changes.
bool Describer::addIfVariable(Instruction &Access) {
  auto [Base, Offset] = getBaseAndOffset(Access);
  if (!L.isLoopInvariant(Base))
    return true;
  Type *Ty = getLoadStoreType(&Access);
  auto *It =
      find_if(Trip.Variables, [&, At = std::pair(Base, Offset)](auto &V) {
        return std::pair(V.Base, V.Offset) == At && V.Ty == Ty;
      });
  unsigned Index = It - Trip.Variables.begin();
  if (Index == Trip.Variables.size())
    Trip.Variables.push_back({Base, Offset, Ty});
  Trip.VariableOf[&Access] = Index;
  ByteTrip::Variable &Own = Trip.Variables[Index];
  if (auto *Store = dyn_cast<StoreInst>(&Access);
      Store && std::exchange(Own.Store, Store))
    return false;

  auto Precedes = [&](const auto &A, const auto &B) {
    return A.Base == B.Base &&
           A.Offset + int64_t(DL.getTypeStoreSize(A.Ty)) <= B.Offset;
  };
  return Ty->isIntOrPtrTy() && isInt<32>(Offset) && Index < MaxVariables &&
         all_of(
             Trip.Variables,
             [&](const ByteTrip::Variable &Other) {
               return &Other == &Own || (!Own.Store && !Other.Store) ||
                      Precedes(Own, Other) || Precedes(Other, Own);
             });
}

/// The value that \p V hands on, in this trip or from the one before.
Value *Describer::getSource(Value *V) const {
  if (auto *Phi = dyn_cast<PHINode>(V))
    return Phi->getIncomingValueForBlock(Trip.getPrevious(Phi->getParent()));
  auto It = Trip.VariableOf.find(V);
  if (It == Trip.VariableOf.end())
    return nullptr;
  StoreInst *Store = Trip.Variables[It->second].Store;
  return Store ? Store->getValueOperand() : nullptr;
}

int64_t Describer::guessStep(Value *V) const {
  SmallDenseMap<Value *, int64_t, 8> Seen;
  for (int64_t Sum = 0; isa_and_nonnull<Instruction>(V);) {
    auto *I = cast<Instruction>(V);
    if (!is_contained(Trip.Blocks, I->getParent()))
      break;
    if (auto [It, IsNew] = Seen.try_emplace(V, Sum); !IsNew)
      return Sum - It->second;
    const APInt *C;
    if (match(I, m_AddLike(m_Value(V), m_APInt(C))) ||
        match(I, m_PtrAdd(m_Value(V), m_APInt(C))))
      Sum += C->sextOrTrunc(16).getSExtValue();
    else if (isa<SelectInst>(I))
      V = I->getOperand(isa<Constant>(I->getOperand(1)) ? 2 : 1);
    else if (isa<CastInst, BinaryOperator>(I))
      V = I->getOperand(0);
    else
      V = getSource(I);
  }
  return 0;
}

std::optional<int64_t> Describer::findStep(Instruction &I) const {
  if (isa<PHINode>(I) && I.getParent() != L.getHeader())
    return Trip.getStep(getSource(&I));
  if (isa<PHINode, LoadInst>(I))
    return guessStep(&I);
  if (none_of(I.operand_values(), [&](Value *V) { return Trip.getStep(V); }))
    return isSafeToSpeculativelyExecute(&I) ? std::optional(0) : std::nullopt;

  auto Step = [&](unsigned N) { return Trip.getStep(I.getOperand(N)); };
  if (match(&I, m_AddLike(m_Value(), m_Value())))
    return Step(0) + Step(1);
  if (I.getOpcode() == Instruction::Sub)
    return Step(0) - Step(1);
  if (match(&I, m_Not(m_Value())))
    return -Step(0) - Step(1);
  if (isa<TruncInst>(I))
    return Step(0);
  if (isa<ZExtInst, SExtInst>(I) || match(&I, m_And(m_Value(), m_LowBitMask())))
    return std::abs(Step(0)) == 1 ? std::optional(Step(0)) : std::nullopt;
  if (isa<SelectInst>(I)) {
    if (auto It = Trip.Outcomes.find(I.getOperand(0));
        It != Trip.Outcomes.end())
      return Step(It->second ? 1 : 2);
    return Step(1) == Step(2) ? std::optional(Step(1)) : std::nullopt;
  }

  auto *GEP = dyn_cast<GEPOperator>(&I);
  SmallMapVector<Value *, APInt, 4> Scales;
  APInt Offset(XLen, 0);
  if (!GEP || GEP->getPointerAddressSpace() ||
      !GEP->collectOffset(DL, XLen, Scales, Offset))
    return std::nullopt;
  int64_t Sum = Step(0);
  for (auto &[Index, Scale] : Scales) {
    if (Trip.getStep(Index) &&
        (!Scale.isOne() || !Index->getType()->isIntegerTy(XLen)))
      return std::nullopt;
    Sum += Trip.getStep(Index);
  }
  return Sum;
}

bool Describer::addComparison(ICmpInst &Compare) {
  int64_t Left = Trip.getStep(Compare.getOperand(0)),
          Right = Trip.getStep(Compare.getOperand(1));
  ICmpInst::Predicate Test = Compare.getPredicate();
  Trip.Outcomes[&Compare] =
      Compare.isEquality()
          ? Test == ICmpInst::ICMP_NE
          : (ICmpInst::isLT(Test) || ICmpInst::isLE(Test)) == (Left > Right);
  return std::abs(Left) + std::abs(Right) == 1;
}

bool Describer::addAccess(Instruction &Access) {
  Value *Pointer = getLoadStorePointerOperand(&Access);
  int64_t Step = Trip.getStep(Pointer);
  Trip.Bytes.insert(&Access);
  return getLoadStoreType(&Access)->isIntegerTy(8) && std::abs(Step) == 1 &&
         std::exchange(Trip.Direction, Step) != -Step &&
         (isa<LoadInst>(Access) || !Trip.getStep(Access.getOperand(0)));
}

/// Follows \p Index, which is a byte, from its user \p Next to a load. The
/// address must be a constant multiple of it, plus what does not change in the
/// loop.
bool Describer::addLookup(ZExtInst &Index, Instruction *Next) {
  constexpr unsigned MaxSteps = 8, MaxShift = 8;
  ByteTrip::Substitution Found{Index.getOperand(0), {&Index}};
  Trip.Bytes.insert(&Index);
  bool FitsSigned = true, FitsUnsigned = true, HasSum = false;
  for (; !isa<LoadInst>(Next); Next = Next->user_back()) {
    Value *Last = Found.Steps.back();
    if (Next->getParent() != Index.getParent() || !Next->hasOneUse() ||
        Found.Steps.size() == MaxSteps ||
        count(Next->operand_values(), Last) != 1 ||
        !all_of(Next->operand_values(),
                [&](Value *V) { return V == Last || L.isLoopInvariant(V); }))
      return false;
    const APInt *C;
    SmallMapVector<Value *, APInt, 4> Scales;
    APInt Offset(XLen, 0);
    bool IsFirst = Found.Steps.size() == 1;
    if (IsFirst && match(Next, m_And(m_Value(), m_APInt(C)))) {
      Found.Mask &= C->getLoBits(8).getZExtValue();
      Found.Steps.clear();
    } else if (IsFirst && match(Next, m_LShr(m_Specific(Last), m_APInt(C))) &&
               C->ult(8 - Found.Shift)) {
      Found.Shift += C->getZExtValue();
      Found.Mask >>= C->getZExtValue();
      Found.Steps.clear();
    } else if (auto *GEP = dyn_cast<GEPOperator>(Next)) {
      if (GEP->getPointerOperand() != Last) {
        if (!Last->getType()->isIntegerTy(XLen) ||
            !GEP->collectOffset(DL, XLen, Scales, Offset) ||
            !Scales.contains(Last) || !Scales[Last].isIntN(16))
          return false;
        Found.Stride *= Scales[Last].getZExtValue();
      }
    } else if (IsFirst && match(Next, m_Shl(m_Specific(Last), m_APInt(C))) &&
               C->ule(MaxShift)) {
      Found.Stride <<= C->getZExtValue();
    } else if (Next->getOpcode() == Instruction::Add) {
      // Two sums may fit with the index, and yet not without it.
      FitsSigned &= Next->hasNoSignedWrap() && !std::exchange(HasSum, true);
      FitsUnsigned &= Next->hasNoUnsignedWrap();
    } else if (match(Next, m_DisjointOr(m_Value(), m_Value()))) {
      FitsSigned &= !std::exchange(HasSum, true);
    } else if (!(isa<SExtInst>(Next) && FitsSigned) &&
               !(isa<ZExtInst>(Next) && FitsUnsigned)) {
      return false;
    }
    Found.Steps.push_back(Next);
    Trip.Bytes.insert(Next);
  }
  if (!Next->getType()->isIntegerTy(8) ||
      Next->getParent() != Index.getParent() ||
      Index.getType()->getIntegerBitWidth() < 32 || !isUInt<16>(Found.Stride))
    return false;
  Trip.Bytes.insert(Next);
  Trip.Lookups[Next] = std::move(Found);
  return true;
}

bool Describer::add(Instruction &I) {
  if (Trip.Bytes.contains(&I))
    return true;
  if (isa<ZExtInst>(I) && Trip.Bytes.contains(I.getOperand(0)))
    return !I.use_empty() && all_of(I.users(), [&](User *U) {
      return addLookup(cast<ZExtInst>(I), cast<Instruction>(U));
    });
  auto IsByte = [&](Value *V) { return Trip.Bytes.contains(V); };
  auto Moves = [&](Value *V) { return Trip.getStep(V) != 0; };
  if (isa<LoadInst, StoreInst>(I) && !Trip.VariableOf.contains(&I))
    return addAccess(I);
  if (isa<PHINode>(I) ? IsByte(getSource(&I))
                      : any_of(I.operand_values(), IsByte)) {
    Trip.Bytes.insert(&I);
    const APInt *Distance;
    return isa<PHINode>(I) ||
           (match(&I, m_LShr(m_Value(), m_APInt(Distance))) &&
            Distance->ult(8)) ||
           (I.isBitwiseLogicOp() && none_of(I.operand_values(), Moves));
  }
  if (auto *Branch = dyn_cast<BranchInst>(&I)) {
    auto It = Trip.Outcomes.find(Branch->getOperand(0));
    if (It == Trip.Outcomes.end())
      return true;
    BasicBlock *Next = Branch->getSuccessor(!It->second);
    return is_contained(Trip.Blocks, Next) &&
           Trip.getPrevious(Next) == I.getParent();
  }
  if (isa<StoreInst>(I))
    return true;
  if (isa<ICmpInst>(I) && any_of(I.operand_values(), Moves))
    return addComparison(cast<ICmpInst>(I));

  std::optional<int64_t> Step = findStep(I);
  if (!Step || !*Step)
    return Step.has_value();
  Trip.Steps[&I] = *Step;
  uint64_t Bits = DL.getTypeSizeInBits(I.getType()).getKnownMinValue();
  return I.getType()->isIntOrPtrTy() && Bits >= 8 && Bits <= XLen &&
         isInt<8>(*Step);
}

std::optional<ByteTrip> Describer::run() {
  SmallVector<Instruction *, 32> All;
  for (BasicBlock *BB : Trip.Blocks)
    for (Instruction &I : BB->instructionsWithoutDebug())
      All.push_back(&I);
  if (All.size() > MaxInstructions)
    return std::nullopt;
  for (Instruction *I : All)
    if (isa<LoadInst, StoreInst>(I) && !addIfVariable(*I))
      return std::nullopt;
  if (!all_of(All, [&](Instruction *I) { return add(*I); }))
    return std::nullopt;

  for (Instruction *I : All)
    if (Value *Source = isa<StoreInst>(I) ? nullptr : getSource(I);
        Source && (Trip.getStep(Source) != Trip.getStep(I) ||
                   Trip.Bytes.contains(Source) != Trip.Bytes.contains(I)))
      return std::nullopt;
  if (none_of(Trip.Bytes, IsaPred<StoreInst>))
    return std::nullopt;
  return std::move(Trip);
}

static bool isPlain(const BasicBlock &BB) {
  unsigned Size = 0;
  return isa<BranchInst>(BB.getTerminator()) &&
         all_of(BB.instructionsWithoutDebug(), [&](const Instruction &I) {
           if (++Size > MaxInstructions)
             return false;
           if (isa<LoadInst, StoreInst>(I))
             return !I.isVolatile() && !I.isAtomic() &&
                    !getLoadStorePointerOperand(&I)
                         ->getType()
                         ->getPointerAddressSpace();
           return !I.mayReadOrWriteMemory() && !I.mayHaveSideEffects();
         });
}

SmallVector<ByteTrip, 1> xcrypt::findByteTrips(const Loop &L, unsigned XLen) {
  SmallVector<ByteTrip, 1> Trips;
  SmallVector<SmallVector<BasicBlock *, 4>> Ways{{L.getHeader()}};
  for (unsigned Visited = 0; !Ways.empty(); ++Visited) {
    SmallVector<BasicBlock *, 4> Way = Ways.pop_back_val();
    if (Visited == MaxVisitedBlocks)
      return {};
    if (!isPlain(*Way.back()))
      continue;
    for (BasicBlock *Next : reverse(successors(Way.back()))) {
      if (Next == L.getHeader()) {
        if (std::optional<ByteTrip> Trip = Describer(L, Way, XLen).run())
          Trips.push_back(std::move(*Trip));
      } else if (L.contains(Next) && !is_contained(Way, Next)) {
        Ways.emplace_back(Way).push_back(Next);
      }
    }
  }
  if (Trips.size() > MaxWays)
    return {};
  return Trips;
}
