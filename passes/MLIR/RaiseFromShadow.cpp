//===- RaiseFromShadow.cpp - Operations found in plain arithmetic ---------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   a proved product modulo 65537                  =>  mulmod
//   load t[2, x >> 8 & 255]                        =>  lookup
//   bits of one or two words, moved about          =>  rotate, permute
//   x << (n & 31) | x >> (-n & 31)                 =>  rotate
//
// The first three rest on the analyses of the LLVM passes, asked about a
// Shadow.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/BitFlow.h"
#include "XCrypt/Analysis/MulMod.h"
#include "XCrypt/MLIR/Emit.h"
#include "XCrypt/MLIR/Passes.h"
#include "XCrypt/MLIR/Raise.h"
#include "XCrypt/MLIR/Shadow.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/DemandedBits.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace mlir;
using namespace mlir::xcrypt;
using llvm::xcrypt::BitFlow;
using llvm::xcrypt::BitGather;
using llvm::xcrypt::MulMod;
using llvm::xcrypt::MulModAnalysis;

/// Fewer shifts than this are as clear, and as quick, as a permutation.
static constexpr unsigned MinMoves = 3;
/// How much longer than the original a permutation may be estimated to become.
static constexpr double MaxGrowth = 1.5;

/// The original of \p Copy if \p User can name it. The shadow has no scopes.
static Value getOperand(const Shadow &S, llvm::Value *Copy, Operation *User) {
  Value V = S.getOriginal(Copy);
  return V && V.getParentRegion()->isAncestor(User->getParentRegion())
             ? V
             : nullptr;
}

static std::optional<int64_t> getConstant(Value V) {
  APInt N;
  if (!matchPattern(V, m_ConstantInt(&N)))
    return std::nullopt;
  return N.getSExtValue();
}

//===----------------------------------------------------------------------===//
// Multiplications
//===----------------------------------------------------------------------===//

void xcrypt::raiseMultiplications(Operation *Function) {
  Shadow S(Function);
  llvm::FunctionAnalysisManager FAM;
  FAM.registerPass([] { return llvm::AssumptionAnalysis(); });
  FAM.registerPass([] { return llvm::DemandedBitsAnalysis(); });
  FAM.registerPass([] { return llvm::DominatorTreeAnalysis(); });
  FAM.registerPass([] { return llvm::PassInstrumentationAnalysis(); });
  FAM.registerPass([] { return llvm::TargetIRAnalysis(); });
  FAM.registerPass([] { return llvm::TargetLibraryAnalysis(); });

  // Nothing is erased yet, and a later product is built before its factors are
  // replaced.
  std::vector<MulMod> Products = MulModAnalysis().run(S.getFunction(), FAM);
  for (const MulMod &Found : llvm::reverse(Products)) {
    if ((Found.Status != MulMod::Proven &&
         Found.Status != MulMod::ProvenInLowHalf) ||
        !Found.Assumed.empty())
      continue;
    Value Result = S.getOriginal(Found.Result);
    if (!Result || Result.getType().isIndex())
      continue;
    Operation *Op = Result.getDefiningOp();
    Value L = getOperand(S, Found.Inputs[0], Op);
    Value R = getOperand(S, Found.Inputs[1], Op);
    if (!L || !R)
      continue;
    Emitter B(Op);
    L = B.resize(L, B.getI16Type());
    R = B.resize(R, B.getI16Type());
    Result.replaceAllUsesWith(
        B.resize(B.create<MulModOp>(L, R), Result.getType()));
  }
}

//===----------------------------------------------------------------------===//
// Lookups, rotates and permutations
//===----------------------------------------------------------------------===//

namespace {

class GatherRaiser {
public:
  GatherRaiser(Operation *Function, const Features &Has)
      : Ops(getOperations(Function)), Unvisited(Ops.begin(), Ops.end()),
        S(Function), Flows(S.getFunction()), Has(Has) {}

  void run();

private:
  Value raiseLookup(memref::LoadOp Load);
  Value raiseGather(Operation *Join);
  Value raisePermutation(Emitter &B, const BitGather &G);
  bool canUseSources(const BitGather &G, Operation *User) const;
  Value getSource(Emitter &B, const BitGather &G, unsigned Index) const;

  SmallVector<Operation *> Ops;
  DenseSet<Operation *> Unvisited;
  Shadow S;
  BitFlow Flows;
  const Features &Has;
};

} // namespace

static unsigned getSourceWidth(const BitGather &G, unsigned Index) {
  return G.Sources[Index]->getType()->getIntegerBitWidth();
}

/// The map of the bits that come from one source.
static SmallVector<int32_t> getMap(const BitGather &G, int Index) {
  SmallVector<int32_t> Map;
  for (BitGather::Origin From : G.Bits)
    Map.push_back(From.Source == Index ? From.Bit : PermuteOp::Zero);
  return Map;
}

/// The width and amount of the rotate that \p G is, perhaps of a narrower word
/// in the low bits.
static std::optional<std::pair<unsigned, unsigned>>
matchRotate(const BitGather &G) {
  uint64_t Variable = G.getVariableBits();
  unsigned Width = llvm::popcount(Variable);
  if (G.Sources.size() != 1 || !llvm::isMask_64(Variable) || Width < 8 ||
      !llvm::isPowerOf2_32(Width))
    return std::nullopt;
  if (unsigned Left =
          getRotation(ArrayRef(getMap(G, 0)).take_front(Width)).value_or(0))
    return {{Width, Left}};
  return std::nullopt;
}

bool GatherRaiser::canUseSources(const BitGather &G, Operation *User) const {
  return llvm::all_of(G.Sources, [&](llvm::Value *Source) {
    return bool(getOperand(S, Source, User));
  });
}

Value GatherRaiser::getSource(Emitter &B, const BitGather &G,
                              unsigned Index) const {
  return B.resize(S.getOriginal(G.Sources[Index]),
                  B.getIntegerType(getSourceWidth(G, Index)));
}

static bool isInductionVariable(Value V) {
  auto Loop = dyn_cast<LoopLikeOpInterface>(V.getParentBlock()->getParentOp());
  std::optional<SmallVector<Value>> Counters =
      Loop ? Loop.getLoopInductionVars() : std::nullopt;
  return Counters && llvm::is_contained(*Counters, V);
}

/// A load is in bounds or undefined. So its index equals the low 32 bits that
/// the shadow has, and in a row of 256 it equals its low byte.
Value GatherRaiser::raiseLookup(memref::LoadOp Load) {
  MemRefType Table = Load.getMemRefType();
  if (!isTableType(Table) || Load.getNontemporal() ||
      !llvm::isInt<32>(Table.getShape().back()))
    return nullptr;
  SmallVector<int64_t> Start;
  for (auto [Row, Size] :
       llvm::zip(Load.getIndices().drop_back(), Table.getShape())) {
    Start.push_back(getConstant(Row).value_or(-1));
    if (Start.back() < 0 || Start.back() >= Size)
      return nullptr;
  }

  llvm::Value *Index = S.getCopy(Load.getIndices().back());
  if (!Index)
    return nullptr;
  int64_t Size = Table.getShape().back(), Offset = 0;
  uint64_t Possible = Size == 256 ? 0xff : ~uint64_t(0);
  if (auto *Sum = dyn_cast<llvm::AddOperator>(Index); Sum && Size != 256) {
    if (auto *Addend = dyn_cast<llvm::ConstantInt>(Sum->getOperand(1))) {
      Offset = Addend->getSExtValue();
      Index = Sum->getOperand(0);
    }
  }

  std::optional<BitGather> Deepest;
  FieldAttr Field;
  Flows.forEachGather(Index, /*MaxSources=*/1, [&](const BitGather &G) {
    uint64_t Variable = G.getVariableBits() & Possible;
    unsigned Bits = llvm::popcount(Variable), Low = G.Bits[0].Bit;
    int64_t First = Offset + (G.Constant & Possible);
    if (!llvm::isMask_64(Variable) || Bits > Term::MaxBits || Low % 8 ||
        (G.Constant & Variable) || First < 0 || First + (1 << Bits) > Size ||
        !canUseSources(G, Load))
      return;
    for (unsigned Bit = 0; Bit != Bits; ++Bit)
      if (G.Bits[Bit].Bit != int(Low + Bit))
        return;
    Deepest = G;
    Start.push_back(First);
    Field = FieldAttr::get(Load.getContext(), Start, Low / 8, Bits);
    Start.pop_back();
  });
  if (!Deepest)
    return nullptr;
  // A walk over an array is not a lookup, nor is an address calculation.
  Value Source = S.getOriginal(Deepest->Sources[0]);
  if (isInductionVariable(Source) ||
      (Source.getType().isIndex() && !Deepest->Depth))
    return nullptr;
  Emitter B(Load);
  return B.create<LookupOp>(
      Term{Load.getMemRef(), getSource(B, *Deepest, 0), Field});
}

/// The source's own way may be a network that is far better than any lowering.
/// One of two words is taken to have two outputs, which share its operations.
static bool isWorthRaising(const BitGather &G, unsigned Cost) {
  return getMoves(getMap(G, 0)).size() + getMoves(getMap(G, 1)).size() >=
             MinMoves &&
         Cost * G.Sources.size() <= MaxGrowth * G.Depth;
}

Value GatherRaiser::raisePermutation(Emitter &B, const BitGather &G) {
  Type Ty = B.getIntegerType(G.Bits.size());
  unsigned Count = G.Sources.size();
  if (Count == 1 || getSourceWidth(G, 0) + getSourceWidth(G, 1) > 64) {
    if (!isWorthRaising(G, getPermutationCost(getMap(G, 0), Has) +
                               getPermutationCost(getMap(G, 1), Has)))
      return nullptr;
    SmallVector<Value, 2> Parts;
    for (unsigned I = 0; I != Count; ++I)
      Parts.push_back(
          B.create<PermuteOp>(Ty, getSource(B, G, I), getMap(G, I)));
    return B.xorAll(Parts);
  }

  // Two sources that fit in one word are joined first, in an order that lets
  // all the outputs of a network share that word.
  int High = cast<llvm::Instruction>(G.Sources[0])
                 ->comesBefore(cast<llvm::Instruction>(G.Sources[1]));
  unsigned Shift = getSourceWidth(G, 1 - High);
  SmallVector<int32_t> Map = getMap(G, 1 - High);
  for (auto [To, From] : llvm::zip_equal(Map, G.Bits))
    if (From.Source == High)
      To = Shift + From.Bit;
  if (!isWorthRaising(G, getPermutationCost(Map, Has)))
    return nullptr;
  Type Wide = B.getIntegerType(Shift + getSourceWidth(G, High));
  Value Lower = B.resize(getSource(B, G, 1 - High), Wide);
  Value Upper = B.shift(B.resize(getSource(B, G, High), Wide), Shift);
  return B.create<PermuteOp>(Ty, B.create<arith::OrIOp>(Lower, Upper), Map);
}

/// Looks back as far as possible, but not past a rotate or past values that
/// are computed anyway: their work would be done twice.
Value GatherRaiser::raiseGather(Operation *Join) {
  llvm::Value *Root = S.getCopy(Join->getResult(0));
  if (!Root)
    return nullptr;
  auto Stays = [&](llvm::Value *Source) {
    return llvm::any_of(S.getOriginal(Source).getUsers(), [&](Operation *User) {
      return User != Join && !Unvisited.contains(User);
    });
  };
  std::optional<BitGather> Chosen;
  bool IsFinal = false;
  Flows.forEachGather(Root, /*MaxSources=*/2, [&](const BitGather &G) {
    if (IsFinal || !G.Depth || !canUseSources(G, Join))
      return;
    Chosen = G;
    IsFinal = matchRotate(G) || llvm::all_of(G.Sources, Stays);
  });
  if (!Chosen)
    return nullptr;

  Emitter B(Join);
  Value Moved;
  if (auto Rotate = matchRotate(*Chosen)) {
    auto [Width, Left] = *Rotate;
    Value Word = B.resize(getSource(B, *Chosen, 0), B.getIntegerType(Width));
    Moved =
        B.resize(B.create<RotateOp>(Word, Left), Join->getResult(0).getType());
  } else {
    Moved = raisePermutation(B, *Chosen);
  }
  return Moved && Chosen->Constant
             ? B.withConstant<arith::XOrIOp>(Moved, Chosen->Constant)
             : Moved;
}

/// \p Amount without what leaves it the same modulo \p Width, which is a power
/// of two.
static Value stripModulo(Value Amount, unsigned Width) {
  Operation *Op = Amount.getDefiningOp();
  if (!isa_and_present<arith::AndIOp, arith::RemUIOp>(Op))
    return Amount;
  std::optional<int64_t> N = getConstant(Op->getOperand(1));
  return N && (uint64_t(*N) + isa<arith::AndIOp>(Op)) % Width == 0
             ? Op->getOperand(0)
             : Amount;
}

static bool isNegationModulo(Value Negated, Value Amount, unsigned Width) {
  auto Difference = stripModulo(Negated, Width).getDefiningOp<arith::SubIOp>();
  return Difference &&
         getConstant(Difference.getLhs()).value_or(1) % Width == 0 &&
         stripModulo(Difference.getRhs(), Width) == stripModulo(Amount, Width);
}

/// x << m | x >> n, where m + n is a multiple of the width. A shift by the
/// width or more is poison, so the sum is the width or both are zero. In that
/// case only an or gives x; other joins need an amount of `width - n`.
static Value raiseVariableRotate(Operation *Join) {
  auto Left = Join->getOperand(0).getDefiningOp<arith::ShLIOp>();
  auto Right = Join->getOperand(Left ? 1 : 0).getDefiningOp<arith::ShRUIOp>();
  if (!Left)
    Left = Join->getOperand(1).getDefiningOp<arith::ShLIOp>();
  if (!Left || !Right || Left.getLhs() != Right.getLhs() ||
      !isWordType(Left.getType()))
    return nullptr;
  unsigned Width = getWidth(Left);
  auto Complements = [&](Value Negated, Value Amount) {
    if (isa<arith::OrIOp>(Join))
      return isNegationModulo(Negated, Amount, Width);
    auto Difference = Negated.getDefiningOp<arith::SubIOp>();
    return Difference && getConstant(Difference.getLhs()) == Width &&
           Difference.getRhs() == Amount;
  };
  if (!Complements(Right.getRhs(), Left.getRhs()) &&
      !Complements(Left.getRhs(), Right.getRhs()))
    return nullptr;
  return Emitter(Join).create<RotateOp>(Left.getLhs(),
                                        stripModulo(Left.getRhs(), Width));
}

void GatherRaiser::run() {
  rewriteBackwards(Ops, [&](Operation *Op) -> Value {
    Unvisited.erase(Op);
    if (auto Load = dyn_cast<memref::LoadOp>(Op))
      return raiseLookup(Load);
    // Shifts and masks after the last join are left to share its result.
    if (!isa<arith::OrIOp, arith::XOrIOp, arith::AddIOp>(Op) ||
        !isa<IntegerType>(Op->getResult(0).getType()))
      return nullptr;
    Value Raised = raiseGather(Op);
    return Raised ? Raised : raiseVariableRotate(Op);
  });
}

void xcrypt::raiseGathers(Operation *Function, const Features &Has) {
  GatherRaiser(Function, Has).run();
}
