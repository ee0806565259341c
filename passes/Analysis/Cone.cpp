//===- Cone.cpp - What a set of lookups feeds -----------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The outputs are found as dead code elimination would find them: backwards
// from the function's effects, stepping over the cone.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Cone.h"
#include "XCrypt/Analysis/Addresses.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::xcrypt;

using Source = XorSums::Source;

Value *xcrypt::getChooser(const Source &Choice) {
  if (auto *Select = dyn_cast<SelectInst>(Choice.V))
    return Select->getCondition();
  return cast<PHINode>(Choice.V)->getParent();
}

static XorSum substitute(const XorSum &Choices, XorSums &Sums,
                         function_ref<Value *(Value *)> Pick) {
  XorSum Result;
  Choices.forEachSource([&](unsigned N, ArrayRef<XorSum::Wire> From) {
    Result ^= XorSum::apply(From, Sums.get(Pick(Sums.getSource(N).V)));
  });
  return Result;
}

XorSum xcrypt::choose(const XorSum &Choices, BasicBlock *Way, XorSums &Sums) {
  return substitute(Choices, Sums, [=](Value *V) {
    return cast<PHINode>(V)->getIncomingValueForBlock(Way);
  });
}

XorSum xcrypt::choose(const XorSum &Choices, bool Way, XorSums &Sums) {
  return substitute(Choices, Sums, [=](Value *V) {
    return cast<SelectInst>(V)->getOperand(Way ? 1 : 2);
  });
}

Instruction *xcrypt::getPlaceOf(const Use &U) {
  auto *Phi = dyn_cast<PHINode>(U.getUser());
  return Phi ? Phi->getIncomingBlock(U)->getTerminator()
             : cast<Instruction>(U.getUser());
}

/// Calls \p Visit with each source of which \p S is made by xors alone.
static void forEachPart(const Source &S, XorSums &Sums,
                        function_ref<void(unsigned)> Visit) {
  auto VisitSum = [&](const XorSum &Sum) {
    Sum.forEachSource([&](unsigned N, auto) { Visit(N); });
  };
  if (S.Kind == Source::Named)
    VisitSum(S.Definition);
  else if (S.Kind == Source::Choice)
    for (Value *V : XorSums::getChoices(S))
      VisitSum(Sums.get(V));
}

void Cone::findInside(const BitVector &Excluded) {
  std::vector<SmallVector<unsigned, 2>> Users(Terms.size());
  for (unsigned N : seq<unsigned>(Terms.size()))
    forEachPart(Sums.getSource(N), Sums, [&](unsigned Part) {
      if (Part < Users.size() && !Excluded[N])
        Users[Part].push_back(N);
    });
  Inside = Terms;
  SmallVector<unsigned> Worklist(Terms.set_bits());
  while (!Worklist.empty())
    for (unsigned User : Users[Worklist.pop_back_val()])
      if (!Inside[User]) {
        Inside.set(User);
        Worklist.push_back(User);
      }
}

const XorSum &Cone::getOwnSum(Instruction &I) {
  const XorSum &Sum = Sums.get(&I);
  if (!Sum.isConstant())
    if (const Source &S = Sums.getSource(Sum.wires()[0].Source);
        S.V == &I && S.Kind == Source::Named)
      return S.Definition;
  return Sum;
}

BitVector Cone::findCarried(Function &F) {
  BitVector Result(Terms.size());
  SmallVector<unsigned> Worklist;
  auto Mark = [&](unsigned N) {
    if (contains(N) && !Terms[N] && !Result[N]) {
      Result.set(N);
      Worklist.push_back(N);
    }
  };
  // First those that are xored with later terms.
  BitVector MeetsTerm(Terms.size());
  for (Instruction &I : instructions(F)) {
    if (!XorSums::isTracked(&I))
      continue;
    const XorSum &Sum = getOwnSum(I);
    // The bits that the terms of each depth feed, directly or under a name.
    SmallDenseMap<unsigned, uint64_t, 2> ByDepth;
    uint64_t ByTerms = 0;
    for (const XorSum::Wire &W : Sum.wires())
      if (const Source &S = Sums.getSource(W.Source);
          contains(W.Source) && S.Kind != Source::Choice) {
        ByDepth[Sums.getDepth(W)] |= W.Feeds;
        ByTerms |= Terms[W.Source] ? W.Feeds : 0;
      }
    for (const XorSum::Wire &W : Sum.wires()) {
      if (!contains(W.Source) || Terms[W.Source])
        continue;
      for (auto [Depth, Bits] : ByDepth)
        if (Bits & W.Feeds && Sums.getDepth(W) < Depth)
          Mark(W.Source);
      if (ByTerms & W.Feeds)
        MeetsTerm.set(W.Source);
    }
  }
  // The last of a line of keys has no later terms to meet.
  for (unsigned N : MeetsTerm.set_bits())
    if (const Source &S = Sums.getSource(N); S.Kind == Source::Named)
      forEachPart(S, Sums, [&](unsigned Part) {
        if (contains(Part) && Result[Part])
          Mark(N);
      });
  while (!Worklist.empty())
    if (const Source &S = Sums.getSource(Worklist.pop_back_val());
        S.Kind == Source::Choice)
      forEachPart(S, Sums, Mark);
  return Result;
}

/// The last words of a line meet no later terms, but are made of earlier words.
void Cone::keepApart(BitVector Found) {
  Apart = std::move(Found);
  // The second sweep is for the phis of loops.
  for ([[maybe_unused]] unsigned Sweep : seq(2))
    for (unsigned N : Inside.set_bits())
      forEachPart(Sums.getSource(N), Sums, [&](unsigned Part) {
        if (isCarried(Part))
          Apart.set(N);
      });
}

std::optional<unsigned> Cone::findCarriedWord(const XorSum &Sum) const {
  XorSum Own = getCarried(Sum);
  if (Own.isConstant())
    return std::nullopt;
  unsigned N = Own.wires()[0].Source;
  if (Own != getCarried(Sums.get(Sums.getSource(N).V)))
    return std::nullopt;
  return N;
}

/// Whether each byte of \p Inside could be a byte of a state. If not, as after
/// a shift by three or in a checksum of the columns, it is better computed as
/// before from values that are.
static bool isLikeState(const XorSum &Inside, const XorSums &Sums) {
  return !Inside.isConstant() && all_of(seq(8), [&](unsigned N) {
    XorSum Byte = Inside.getByte(N);
    size_t NumWires = Byte.wires().size();
    bool AddsBytes = NumWires > 8 && all_of(Byte.wires(), [&](XorSum::Wire W) {
                       return Sums.getSource(W.Source).Kind != Source::Term &&
                              W.Feeds == 1u << W.Bit % 8;
                     });
    return !NumWires ||
           (Byte.getVariableBits() == 0xff && NumWires >= 8 && !AddsBytes);
  });
}

bool Cone::isOutput(Instruction &I) {
  if (!XorSums::isTracked(&I))
    return false;
  if (!hasCarried())
    return isLikeState(getInside(getOwnSum(I)), Sums);
  // A permutation at the end is computed as before, from the words.
  std::optional<unsigned> Word = findCarriedWord(Sums.get(&I));
  if (!Word)
    return false;
  const Source &S = Sums.getSource(*Word);
  return S.Kind != Source::Choice ||
         all_of(XorSums::getChoices(S), [&](Value *V) {
           return findCarriedWord(Sums.get(V)) ||
                  getInside(Sums.get(V)).isConstant();
         });
}

void Cone::findOutputs(Function &F) {
  DenseMap<Value *, unsigned> Numbers;
  SmallPtrSet<Instruction *, 32> Live;
  BitVector Seen(Sums.getNumSources()), SeenIndex(Sums.getNumIndices());
  SmallVector<Instruction *> Kept;
  SmallVector<const XorSum *> Replaced;
  auto Need = [&](Value *V, Instruction *Place) {
    auto *I = dyn_cast<Instruction>(V);
    if (!I || Live.contains(I))
      return;
    if (!Numbers.contains(I)) {
      if (!isOutput(*I)) {
        Live.insert(I);
        Kept.push_back(I);
        return;
      }
      Numbers[I] = Outputs.size();
      Outputs.push_back({I, getOwnSum(*I)});
      Replaced.push_back(&getOwnSum(*I));
    }
    Outputs[Numbers[I]].Places.push_back(Place);
  };
  auto Visit = [&](unsigned N, auto) {
    if (N >= Seen.size() || Seen[N])
      return;
    Seen.set(N);
    const Source &S = Sums.getSource(N);
    if (!contains(N)) {
      Need(S.V, dyn_cast<Instruction>(S.V));
    } else if (S.Kind == Source::Term) {
      if (!SeenIndex[S.Index])
        Replaced.push_back(&Sums.getIndex(S.Index).Byte);
      SeenIndex.set(S.Index);
    } else if (S.Kind == Source::Named) {
      Replaced.push_back(&S.Definition);
    } else {
      for (Value *V : XorSums::getChoices(S))
        Replaced.push_back(&Sums.get(V));
      Need(getChooser(S), cast<Instruction>(S.V));
    }
  };

  for (BasicBlock *BB : depth_first(&F))
    for (Instruction &I : *BB)
      if (I.isTerminator() || I.mayHaveSideEffects())
        Need(&I, &I);
  while (!Kept.empty() || !Replaced.empty()) {
    if (Kept.empty())
      Replaced.pop_back_val()->forEachSource(Visit);
    else
      for (Use &U : Kept.pop_back_val()->operands())
        Need(U, getPlaceOf(U));
  }
  std::vector<Output> InOrder;
  for (Instruction &I : instructions(F))
    if (auto It = Numbers.find(&I); It != Numbers.end())
      InOrder.push_back(std::move(Outputs[It->second]));
  Outputs = std::move(InOrder);
  append_range(Indices, SeenIndex.set_bits());
}

void Cone::findRuns(ScalarEvolution &SE, const LoopInfo &LI) {
  MapVector<std::pair<const void *, const BasicBlock *>,
            std::map<int64_t, Byte>>
      Groups;
  SmallVector<SmallVector<Byte, 16>, 4> InValues;
  for (auto [N, Out] : enumerate(Outputs)) {
    uint64_t Bits = getInside(Out.Sum).getVariableBits();
    SmallVector<Byte, 16> Bytes;
    for (unsigned Number : seq(8))
      if (Bits >> 8 * Number & 0xff)
        Bytes.push_back({unsigned(N), Number});
    auto *Store = find_if(Out.Places, [V = Out.V](Instruction *I) {
      return isa<StoreInst>(I) && I->getOperand(0) == V;
    });
    if (Store != Out.Places.end()) {
      auto [Base, Offset] = Address::of(**Store, SE, LI);
      auto &Group = Groups[{Base, (*Store)->getParent()}];
      erase_if(Bytes, [&, Offset = Offset](Byte B) {
        return Group.try_emplace(Offset + B.Number, B).second;
      });
    }
    if (!Bytes.empty())
      InValues.push_back(std::move(Bytes));
  }
  for (const auto &Group : make_second_range(Groups)) {
    std::optional<int64_t> Next;
    for (auto [Offset, B] : Group) {
      if (Offset != Next)
        Runs.emplace_back();
      Runs.back().push_back(B);
      Next = Offset + 1;
    }
  }
  append_range(Runs, InValues);
}

Cone::Cone(Function &F, XorSums &Sums, FunctionAnalysisManager &FAM,
           TermFilter IsWanted, Carried Where)
    : Sums(Sums), Terms(Sums.getNumSources()) {
  for (unsigned N : seq<unsigned>(Terms.size()))
    if (const Source &S = Sums.getSource(N); S.Kind == Source::Term)
      Terms[N] = (Where == Carried::Apart ||
                  Sums.getIndex(S.Index).Width == XorSums::MaxIndexBits) &&
                 IsWanted(S);
  findInside(BitVector(Terms.size()));
  if (Where == Carried::Outside)
    findInside(findCarried(F));
  if (Where == Carried::Apart) {
    keepApart(findCarried(F));
    if (!hasCarried())
      return;
  }
  findOutputs(F);
  findRuns(FAM.getResult<ScalarEvolutionAnalysis>(F),
           FAM.getResult<LoopAnalysis>(F));
}
