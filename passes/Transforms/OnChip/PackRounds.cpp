//===- PackRounds.cpp - Two 32-bit words to a register --------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A round is a set of 32-bit sums whose indices come from the same few words.
// On RV64 the words can be paired in registers, and so can the sums. With an
// image in the half of an entry that belongs to its sum,
//
//   t0 = k0 ^ A[s0.b0] ^ B[s1.b1] ^ C[s2.b2] ^ D[s3.b3]
//   t1 = k1 ^ A[s1.b0] ^ B[s2.b1] ^ C[s3.b2] ^ D[s0.b3]
//
// becomes  t1:t0 = ptlux(s3:s2, ptlux(s1:s0, k1:k0)).
//
// Every pairing is tried, round by round. One round's results are the next
// one's words, directly or through phis, which fixes how those are paired.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/OnChip/ChipPlan.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicsXCrypt.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::xcrypt;

namespace {

using Pair = std::pair<Value *, Value *>;
template <typename T> using Pairing = SmallVector<std::pair<T, T>, 2>;

class Packer {
public:
  Packer(ChipPlan &Plan, const Machine &M) : Plan(Plan), M(M) {}

  void pack(const SumGroup &R);

private:
  struct Option {
    ChipLayout Layout;
    Pairing<Value *> Words;
    SmallVector<ChipTarget, 2> Targets;
    int Cost = 0;
  };

  bool addSteps(ChipTarget &Target, Pair Words, ChipLayout &Layout) const;
  std::optional<Option> evaluate(const Pairing<Value *> &Words,
                                 const Pairing<const Sum *> &Sums) const;
  bool isPacked(Pair Words) const;

  ChipPlan &Plan;
  const Machine &M;
  DenseSet<Pair> Computed;
  /// Pairs that go into paired phis.
  DenseSet<Pair> Wanted;
};

} // namespace

template <typename T>
static SmallVector<Pairing<T>, 12> getPairings(ArrayRef<T> Items) {
  SmallVector<Pairing<T>, 12> All;
  auto P = to_vector<4>(seq<unsigned>(Items.size()));
  do {
    if (P.size() == 2)
      All.push_back({{Items[P[0]], Items[P[1]]}});
    else if (P[0] < P[2])
      All.push_back({{Items[P[0]], Items[P[1]]}, {Items[P[2]], Items[P[3]]}});
  } while (std::next_permutation(P.begin(), P.end()));
  return All;
}

static SmallVector<Pair, 2> getIncomingPairs(Pair Words) {
  SmallVector<Pair, 2> Incoming;
  auto *Low = dyn_cast<PHINode>(Words.first);
  auto *High = dyn_cast<PHINode>(Words.second);
  if (Low && High && Low->getParent() == High->getParent())
    for (BasicBlock *From : Low->blocks())
      Incoming.emplace_back(Low->getIncomingValueForBlock(From),
                            High->getIncomingValueForBlock(From));
  return Incoming;
}

bool Packer::isPacked(Pair Words) const {
  return Computed.contains(Words) ||
         any_of(getIncomingPairs(Words),
                [&](Pair P) { return Computed.contains(P); });
}

/// Covers the terms that \p Words index.
bool Packer::addSteps(ChipTarget &Target, Pair Words,
                      ChipLayout &Layout) const {
  // For each half of the result: a byte of the register, and its image.
  SmallVector<std::pair<unsigned, int>, 4> Halves[2];
  for (auto [Half, S] :
       enumerate(ArrayRef<const Sum *>{Target.Low, Target.High}))
    for (const SumTerm &T : S->Terms)
      if (T.Word.first == Words.first || T.Word.first == Words.second)
        Halves[Half].emplace_back(
            T.Byte + (T.Word.first == Words.first ? 0 : 4), T.Images.Low);
  IndexRegister Indices{{{Words.first, 0}}, {{Words.second, 0}}};

  if (M.HasPTLUX) {
    SmallMapVector<unsigned, Contents, 8> Entries;
    for (unsigned Half : {0, 1}) {
      for (auto [Byte, Id] : Halves[Half]) {
        Contents &C = Entries.insert({Byte, {ImageSet::Zero, ImageSet::Zero}})
                          .first->second;
        if (std::exchange(Half ? C.High : C.Low, Id) != ImageSet::Zero)
          return false;
      }
    }
    unsigned Mask = 0;
    for (auto [Byte, C] : Entries) {
      if (!Layout.canHold(Byte, C))
        return false;
      Layout.hold(Byte, C);
      Mask |= 1 << Byte;
    }
    Target.Steps.push_back({Intrinsic::xcrypt_ptlux,
                            Indices,
                            {Mask},
                            unsigned(Halves[0].size() + Halves[1].size())});
    return true;
  }

  // Otherwise each instruction does one lookup for each half.
  for (std::pair<unsigned, int> Low : Halves[0]) {
    auto *High =
        find_if(Halves[1], [&](auto H) { return H.second == Low.second; });
    if (High == Halves[1].end())
      High =
          find_if(Halves[1], [&](auto H) { return H.first == Low.first + 1; });
    if (High == Halves[1].end())
      return false;
    bool IsOneTable = High->second == Low.second;
    Contents Both[] = {{Low.second}, {High->second}};
    std::optional<unsigned> Table =
        Layout.place(ArrayRef(Both).take_front(IsOneTable ? 1 : 2));
    if (!Table)
      return false;
    Target.Steps.push_back(
        IsOneTable
            ? ChipStep{Intrinsic::xcrypt_ptlus,
                       Indices,
                       {4, *Table, Low.first, (High->first - Low.first) % 8},
                       2}
            : ChipStep{Intrinsic::xcrypt_ptlu,
                       Indices,
                       {2, 4, Low.first, *Table},
                       2});
    Halves[1].erase(High);
  }
  return Halves[1].empty();
}

std::optional<Packer::Option>
Packer::evaluate(const Pairing<Value *> &Words,
                 const Pairing<const Sum *> &Sums) const {
  // Of options with as many instructions, the one with fewest tables wins.
  constexpr int Instruction = 16;
  Option O{Plan.Layout, Words, {}};
  for (Pair P : Words)
    O.Cost += isPacked(P) ? 0 : 3 * Instruction;

  for (auto [Low, High] : Sums) {
    ChipTarget Target{Low, High};
    if (!canComputeTogether(*Low, *High) ||
        !all_of(Words, [&](Pair P) { return addSteps(Target, P, O.Layout); }))
      return std::nullopt;
    O.Cost += Target.Steps.size() * Instruction;
    for (auto [L, H] : zip(Low->Others, High->Others))
      O.Cost -= isLoadPair(L, H, M) ? 2 * Instruction : 0;
    Pair Result{Low->Root, High->Root};
    if (Wanted.contains(Result) || any_of(Words, [&](Pair P) {
          return is_contained(getIncomingPairs(P), Result);
        }))
      O.Cost -= 3 * Instruction;
    O.Targets.push_back(std::move(Target));
  }
  O.Cost += O.Layout.getNumUsed();
  return O;
}

void Packer::pack(const SumGroup &R) {
  SmallVector<Pairing<Value *>, 12> WordPairings =
      getPairings<Value *>(R.Words);
  auto *Ready = find_if(WordPairings, [&](const Pairing<Value *> &Words) {
    return all_of(Words, [&](Pair P) { return isPacked(P); });
  });
  if (Ready != WordPairings.end())
    WordPairings = {Pairing<Value *>(*Ready)};

  std::optional<Option> Best;
  for (const Pairing<const Sum *> &Sums : getPairings<const Sum *>(R.Sums))
    for (const Pairing<Value *> &Words : WordPairings)
      if (std::optional<Option> O = evaluate(Words, Sums))
        if (!Best || O->Cost < Best->Cost)
          Best = std::move(O);
  if (!Best)
    return;

  Plan.Layout = Best->Layout;
  for (Pair Words : Best->Words)
    for (Pair Incoming : getIncomingPairs(Words))
      Wanted.insert(Incoming);
  for (ChipTarget &Target : Best->Targets) {
    Computed.insert({Target.Low->Root, Target.High->Root});
    Plan.Targets.push_back(std::move(Target));
  }
}

void xcrypt::packRounds(ChipPlan &Plan, const Machine &M) {
  Packer P(Plan, M);
  for (const SumGroup &R : findSumGroups(Plan.Sums))
    P.pack(R);
}
