//===- SplitIntegers.cpp - A state in one 128-bit integer -----------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// XorSums stops at 64 bits, so wider values are split into halves, as the code
// generator will split them anyway. An instruction that is not known here keeps
// its operands, rejoined.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/Normalize.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

static bool isWide(const Value *V) { return V->getType()->isIntegerTy(128); }

namespace {

using Halves = std::array<Value *, 2>;

class Splitter {
public:
  explicit Splitter(Function &F) : B(F.getContext()), Half(B.getInt64Ty()) {}

  void run(Function &F);

private:
  Halves get(Value *V);
  Halves shift(Halves V, uint64_t Distance, bool IsLeft);
  std::optional<Halves> split(Instruction &I);

  IRBuilder<> B;
  Type *Half;
  DenseMap<Value *, Halves> Known;
};

} // namespace

Halves Splitter::get(Value *V) {
  if (auto It = Known.find(V); It != Known.end())
    return It->second;
  return {B.CreateTrunc(V, Half), B.CreateTrunc(B.CreateLShr(V, 64), Half)};
}

Halves Splitter::shift(Halves V, uint64_t Distance, bool IsLeft) {
  auto Shift = [&](Value *Word, uint64_t N, bool Left) -> Value * {
    return N >= 64 ? B.getInt64(0)
           : Left  ? B.CreateShl(Word, N)
                   : B.CreateLShr(Word, N);
  };
  Value *&From = V[!IsLeft], *&To = V[IsLeft];
  To = B.CreateOr(Shift(To, Distance, IsLeft),
                  Distance < 64 ? Shift(From, 64 - Distance, !IsLeft)
                                : Shift(From, Distance - 64, IsLeft));
  From = Shift(From, Distance, IsLeft);
  return V;
}

std::optional<Halves> Splitter::split(Instruction &I) {
  auto ForBoth = [](auto Make) { return Halves{Make(0), Make(1)}; };
  Value *X;
  const APInt *Distance;
  if (isa<PHINode>(I))
    return ForBoth([&](unsigned) -> Value * { return B.CreatePHI(Half, 2); });
  if (auto *Load = dyn_cast<LoadInst>(&I); Load && Load->isSimple())
    return ForBoth([&](uint64_t N) -> Value * {
      return B.CreateAlignedLoad(Half,
                                 B.CreateConstGEP1_32(Half, I.getOperand(0), N),
                                 commonAlignment(Load->getAlign(), 8 * N));
    });
  if (match(&I, m_ZExt(m_Value(X))) && X->getType()->getIntegerBitWidth() <= 64)
    return Halves{B.CreateZExt(X, Half), B.getInt64(0)};
  if (match(&I, m_LogicalShift(m_Value(X), m_APInt(Distance))))
    return shift(get(X), Distance->getLimitedValue(),
                 I.getOpcode() == Instruction::Shl);
  if (match(&I, m_BSwap(m_Value(X))))
    return ForBoth([&, V = get(X)](unsigned N) -> Value * {
      return B.CreateUnaryIntrinsic(Intrinsic::bswap, V[1 - N]);
    });
  if (!I.isBitwiseLogicOp() && !isa<SelectInst>(I))
    return std::nullopt;
  Halves L = get(I.getOperand(I.getNumOperands() - 2)),
         R = get(I.getOperand(I.getNumOperands() - 1));
  return ForBoth([&](unsigned N) {
    return isa<SelectInst>(I)
               ? B.CreateSelect(I.getOperand(0), L[N], R[N])
               : B.CreateBinOp(cast<BinaryOperator>(I).getOpcode(), L[N], R[N]);
  });
}

void Splitter::run(Function &F) {
  SmallVector<Instruction *> Order;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    append_range(Order, make_pointer_range(*BB));

  SmallVector<Instruction *> Split, Done;
  // A half may be one of these, so they are replaced last.
  SmallVector<std::pair<Instruction *, WeakTrackingVH>> Replaced;
  for (Instruction *I : Order) {
    B.SetInsertPoint(I);
    auto *Store = dyn_cast<StoreInst>(I);
    if (std::optional<Halves> Own = isWide(I) ? split(*I) : std::nullopt) {
      Known[I] = *Own;
      Split.push_back(I);
    } else if (Store && Store->isSimple() && isWide(I->getOperand(0))) {
      for (auto [N, V] : enumerate(get(I->getOperand(0))))
        B.CreateAlignedStore(V, B.CreateConstGEP1_32(Half, I->getOperand(1), N),
                             commonAlignment(Store->getAlign(), 8 * N));
      Done.push_back(I);
    } else if (isa<TruncInst>(I) && Known.contains(I->getOperand(0)) &&
               I->getType()->getIntegerBitWidth() <= 64) {
      Replaced.emplace_back(
          I, B.CreateTrunc(get(I->getOperand(0))[0], I->getType()));
    }
  }

  for (Instruction *I : Split) {
    if (auto *Phi = dyn_cast<PHINode>(I)) {
      SmallDenseMap<BasicBlock *, Halves> Incoming;
      for (BasicBlock *From : Phi->blocks()) {
        B.SetInsertPoint(From->getTerminator());
        if (!Incoming.contains(From))
          Incoming[From] = get(Phi->getIncomingValueForBlock(From));
        for (auto [New, V] : zip_equal(Known[I], Incoming[From]))
          cast<PHINode>(New)->addIncoming(V, From);
      }
    }
    B.SetInsertPoint(*I->getInsertionPointAfterDef());
    Value *Low = B.CreateZExt(Known[I][0], I->getType());
    Value *High = B.CreateShl(B.CreateZExt(Known[I][1], I->getType()), 64);
    Replaced.emplace_back(I, B.CreateOr(Low, High));
  }
  for (auto &[Old, New] : Replaced) {
    Old->replaceAllUsesWith(New);
    Done.push_back(Old);
  }
  for (Instruction *I : Done)
    I->eraseFromParent();
}

/// A small struct that is passed by value travels as an array of registers.
static bool splitArrayPhis(Function &F) {
  constexpr unsigned MaxElements = 4;
  SmallVector<PHINode *> Phis;
  for (BasicBlock &BB : F)
    for (PHINode &Phi : BB.phis())
      if (auto *Ty = dyn_cast<ArrayType>(Phi.getType());
          Ty && Ty->getNumElements() <= MaxElements)
        Phis.push_back(&Phi);
  for (PHINode *Phi : Phis) {
    IRBuilder<> Top(Phi),
        Below(Phi->getParent(), Phi->getParent()->getFirstInsertionPt());
    Value *Whole = PoisonValue::get(Phi->getType());
    for (unsigned N : seq<unsigned>(Phi->getType()->getArrayNumElements())) {
      PHINode *Part = Top.CreatePHI(Phi->getType()->getArrayElementType(), 2);
      for (auto [In, From] : zip_equal(Phi->incoming_values(), Phi->blocks()))
        Part->addIncoming(
            Part->getBasicBlockIndex(From) >= 0
                ? Part->getIncomingValueForBlock(From)
                : IRBuilder<>(From->getTerminator()).CreateExtractValue(In, N),
            From);
      Whole = Below.CreateInsertValue(Whole, Part, N);
    }
    Phi->replaceAllUsesWith(Whole);
    Phi->eraseFromParent();
  }
  return !Phis.empty();
}

void xcrypt::splitIntegers(Function &F, FunctionAnalysisManager &FAM) {
  // The parts of an invoke's result, and of a phi in a funclet, have no place.
  if (any_of(F, [](BasicBlock &BB) {
        Instruction *Last = BB.getTerminator();
        return isWide(Last) || Last->getType()->isArrayTy() ||
               isa<CatchSwitchInst>(Last);
      }))
    return;
  bool HasWide = any_of(make_pointer_range(instructions(F)), isWide);
  if (HasWide)
    Splitter(F).run(F);
  if (splitArrayPhis(F) || HasWide)
    simplify(F, FAM);
}
