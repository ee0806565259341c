//===- EmitChipPlan.cpp - Sums become table instructions ------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each sum is computed where its last xor was, by when all its words and other
// operands exist. The tables do not change in between: a region that writes
// them has only sums of one lookup.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/OnChip/ChipPlan.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "llvm/IR/IntrinsicsXCrypt.h"

using namespace llvm;
using namespace llvm::xcrypt;

namespace {

class ChipEmitter {
public:
  ChipEmitter(function_ref<bool(BasicBlock *)> Contains, const Machine &M,
              Replacements &Changes)
      : Contains(Contains), M(M), Changes(Changes) {}

  void run(const ChipPlan &Plan);

private:
  using Pair = std::pair<Value *, Value *>;

  Value *getPacked(Emitter &B, Value *Low, Value *High);
  void replaceWithHalves(Emitter &B, Instruction *Low, Instruction *High,
                         Value *Packed);
  Value *emitIndices(Emitter &B, const IndexRegister &R);
  Value *emitOthers(Emitter &B, const ChipTarget &Target);
  void emit(const ChipTarget &Target);

  function_ref<bool(BasicBlock *)> Contains;
  const Machine &M;
  Replacements &Changes;
  DenseSet<Pair> Planned;
  DenseMap<Pair, Value *> Packed;
  SmallPtrSet<Value *, 16> InPackedPhi;
  SmallVector<std::tuple<PHINode *, PHINode *, PHINode *>> OpenPhis;
};

} // namespace

static Value *addTo(Emitter &B, Value *Sum, Value *V) {
  return Sum ? B.CreateXor(Sum, V) : V;
}

void ChipEmitter::replaceWithHalves(Emitter &B, Instruction *Low,
                                    Instruction *High, Value *Both) {
  Packed[{Low, High}] = Both;
  Changes.add(Low, B.CreateTrunc(Both, Low->getType()));
  Changes.add(High, B.CreateTrunc(B.CreateLShr(Both, 32), High->getType()));
}

Value *ChipEmitter::getPacked(Emitter &B, Value *Low, Value *High) {
  if (Value *Both = Packed.lookup({Low, High}))
    return Both;

  // What arrives packed stays packed.
  auto *L = dyn_cast<PHINode>(Low), *H = dyn_cast<PHINode>(High);
  if (L && H && L != H && L->getParent() == H->getParent() &&
      Contains(L->getParent()) && !InPackedPhi.contains(L) &&
      !InPackedPhi.contains(H) && any_of(L->blocks(), [&](BasicBlock *From) {
        return Planned.contains({L->getIncomingValueForBlock(From),
                                 H->getIncomingValueForBlock(From)});
      })) {
    PHINode *Both =
        Emitter(L, M).CreatePHI(B.XLenTy, L->getNumIncomingValues());
    Emitter Top(&*L->getParent()->getFirstInsertionPt(), M);
    replaceWithHalves(Top, L, H, Both);
    InPackedPhi.insert({L, H});
    OpenPhis.emplace_back(Both, L, H);
    return Both;
  }

  // Poison on the way into one phi must not spread to the other.
  auto Widen = [&](Value *V) {
    return B.CreateZExt(isa<UndefValue>(V) ? B.getInt32(0) : V, B.XLenTy);
  };
  return B.CreateOr(B.CreateShl(Widen(High), 32), Widen(Low));
}

Value *ChipEmitter::emitIndices(Emitter &B, const IndexRegister &R) {
  auto Shift = [&](IndexWord Word) {
    return Word.second ? B.CreateLShr(Word.first, Word.second) : Word.first;
  };
  auto EmitHalf = [&](IndexRegister::Half H) {
    return B.rotateLeft(B.CreateZExtOrTrunc(Shift(H.Word), B.getInt32Ty()),
                        8 * H.Left);
  };
  if (!R.High.Word.first)
    return R.Low.Left ? EmitHalf(R.Low) : Shift(R.Low.Word);
  if (!R.Low.Word.first)
    return B.CreateShl(B.toRegister(EmitHalf(R.High)), 32);
  Value *Low = EmitHalf(R.Low);
  return getPacked(B, Low, EmitHalf(R.High));
}

/// The xor of everything that is not looked up on chip; null if there is none.
Value *ChipEmitter::emitOthers(Emitter &B, const ChipTarget &Target) {
  SmallVector<Value *, 2> Low(Target.Low->Others);
  for (const SumTerm *T : Target.InMemory)
    Low.push_back(T->Result);
  Value *Wide = nullptr, *Narrow[2] = {nullptr, nullptr};
  if (!Target.High) {
    for (Value *V : Low)
      Narrow[0] = addTo(B, Narrow[0], V);
    return Narrow[0] ? B.toRegister(Narrow[0]) : nullptr;
  }

  SmallVector<Value *, 2> High(Target.High->Others);
  for (Value *L : Low) {
    Value **H = find_if(High, [&](Value *V) {
      return isLoadPair(L, V, M) || Packed.contains({L, V});
    });
    if (H == High.end()) {
      Narrow[0] = addTo(B, Narrow[0], L);
      continue;
    }
    Value *Both = Packed.lookup({L, *H});
    if (!Both) {
      auto *First = cast<LoadInst>(L), *Second = cast<LoadInst>(*H);
      Both = Emitter(precedes(First, Second) ? Second : First, M)
                 .CreateAlignedLoad(B.XLenTy, First->getPointerOperand(),
                                    First->getAlign());
    }
    Wide = addTo(B, Wide, Both);
    High.erase(H);
  }
  for (Value *H : High)
    Narrow[1] = addTo(B, Narrow[1], H);
  if (!Narrow[0] && !Narrow[1])
    return Wide;
  return addTo(B, Wide,
               getPacked(B, Narrow[0] ? Narrow[0] : B.getInt32(0),
                         Narrow[1] ? Narrow[1] : B.getInt32(0)));
}

static Value *adjust(Emitter &B, Value *Entry,
                     const ChipLayout::Derivation &D) {
  if (D.FromHigh)
    Entry = B.CreateLShr(Entry, 32);
  Entry = B.rotateLeft(B.CreateTrunc(Entry, B.getInt32Ty()), D.Left);
  return B.toRegister(D.Mask == ~0u ? Entry : B.CreateAnd(Entry, D.Mask));
}

void ChipEmitter::emit(const ChipTarget &Target) {
  Instruction *Root = Target.Low->Root, *Last = Root;
  if (Target.High && precedes(Root, Target.High->Root))
    Last = Target.High->Root;
  Emitter B(Last, M);

  Value *Sum = emitOthers(B, Target), *Lanes = nullptr;
  for (const ChipStep &Step : Target.Steps) {
    Value *Indices = emitIndices(B, Step.Indices);
    if (Step.ID == Intrinsic::xcrypt_ptlux) {
      Sum =
          B.call(Step.ID, {Indices, Sum ? Sum : ConstantInt::get(B.XLenTy, 0)},
                 Step.Imms);
      continue;
    }
    Value *Entry = B.call(Step.ID, {Indices}, Step.Imms);
    if (Step.IsFolded)
      Lanes = addTo(B, Lanes, Entry);
    else
      Sum = addTo(B, Sum, Step.Adjust ? adjust(B, Entry, *Step.Adjust) : Entry);
  }
  if (Lanes)
    Sum = B.CreateXor(addTo(B, Sum, Lanes), B.CreateLShr(Lanes, 32));

  if (Target.High)
    replaceWithHalves(B, Root, Target.High->Root, Sum);
  else
    Changes.add(Root, B.CreateTrunc(Sum, Root->getType()));
}

void ChipEmitter::run(const ChipPlan &Plan) {
  for (const ChipTarget &Target : Plan.Targets)
    if (Target.High)
      Planned.insert({Target.Low->Root, Target.High->Root});
  for (const ChipTarget &Target : Plan.Targets)
    emit(Target);
  for (const VectorTarget &Target : Plan.Vectors)
    emitVectorTarget(Target, M, Changes);

  while (!OpenPhis.empty()) {
    auto [Both, Low, High] = OpenPhis.pop_back_val();
    SmallDenseMap<BasicBlock *, Value *, 4> Incoming;
    for (BasicBlock *From : Low->blocks()) {
      Emitter B(From->getTerminator(), M);
      if (!Incoming.contains(From))
        Incoming[From] = getPacked(B, Low->getIncomingValueForBlock(From),
                                   High->getIncomingValueForBlock(From));
      Both->addIncoming(Incoming[From], From);
    }
  }
}

void xcrypt::emitChipPlan(const ChipPlan &Plan,
                          function_ref<bool(BasicBlock *)> Contains,
                          const Machine &M, Replacements &Changes) {
  ChipEmitter(Contains, M, Changes).run(Plan);
}
