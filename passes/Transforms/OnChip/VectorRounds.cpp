//===- VectorRounds.cpp - Four 32-bit words to a vector -------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A round in which each byte of four words indexes one table becomes a step for
// each word. With the words in vector s and the sums' other operands in k,
//
//   t0 = k0 ^ A[s0.b0] ^ B[s1.b1] ^ C[s2.b2] ^ D[s3.b3]
//   t1 = k1 ^ A[s1.b0] ^ B[s2.b1] ^ C[s3.b2] ^ D[s0.b3]  and so on
//
// is t = vptlux(s, vptlux(s, vptlux(s, vptlux(s, k)))). Without ptlux a step is
// Fiskiran and Lee's: a vptlu, a shuffle and an xor.
//
// Any order of the lanes is correct. PackWords later joins the rounds to each
// other and to memory, for which the lanes should be in memory's order.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/OnChip/ChipPlan.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

/// Instructions to move four words into a vector, and out of one.
static constexpr double InsertCost = 4, ExtractCost = 7;

namespace {

class VectorPacker {
public:
  VectorPacker(ChipPlan &Plan, const Machine &M) : Plan(Plan), M(M) {}

  void pack(const SumGroup &R);

private:
  std::optional<int64_t> getRank(Value *V, unsigned Depth = 0) const;
  std::optional<VectorTarget::Step>
  planStep(const VectorTarget &Target, Value *Word, ChipLayout &Layout) const;
  double estimateGain(const VectorTarget &Target) const;

  ChipPlan &Plan;
  const Machine &M;
  /// Of the sums planned so far.
  DenseMap<Value *, unsigned> Lanes;
};

} // namespace

/// A number that grows with the place of \p V in memory or in a vector; nothing
/// if it comes from neither.
std::optional<int64_t> VectorPacker::getRank(Value *V, unsigned Depth) const {
  constexpr unsigned MaxDepth = 4;
  if (auto It = Lanes.find(V); It != Lanes.end())
    return 4 * It->second;
  if (auto *Load = dyn_cast<LoadInst>(V)) {
    APInt Offset(M.XLen, 0);
    Load->getPointerOperand()->stripAndAccumulateConstantOffsets(
        Load->getDataLayout(), Offset, /*AllowNonInbounds=*/true);
    return Offset.trunc(32).getSExtValue();
  }
  if (Depth == MaxDepth ||
      !(isa<PHINode>(V) || match(V, m_Xor(m_Value(), m_Value())) ||
        match(V, m_BSwap(m_Value()))))
    return std::nullopt;
  std::optional<int64_t> Total;
  for (const Use &Operand :
       ArrayRef(cast<User>(V)->op_begin(), cast<User>(V)->op_end())
           .take_front(2))
    if (std::optional<int64_t> Rank = getRank(Operand, Depth + 1))
      Total = Total.value_or(0) + *Rank;
  return Total;
}

static bool needsShuffle(const VectorTarget::Step &Step) {
  return !is_sorted(Step.Lanes);
}

std::optional<VectorTarget::Step>
VectorPacker::planStep(const VectorTarget &Target, Value *Word,
                       ChipLayout &Layout) const {
  VectorTarget::Step Step{};
  std::array<Contents, 4> Images;
  unsigned Fed = 0;
  for (auto [Lane, S] : enumerate(Target.Sums)) {
    for (const SumTerm &T : S->Terms) {
      if (T.Word.first != Word)
        continue;
      if (!Images[T.Byte].isEmpty())
        return std::nullopt;
      Images[T.Byte] = T.Images;
      Step.Lanes[T.Byte] = Lane;
      Fed |= 1 << Lane;
    }
  }
  // Every sum uses every word, so with four terms the lanes are all different.
  if (Fed != 0xf)
    return std::nullopt;
  Step.IsFused =
      M.HasPTLUX && all_of(seq(4u), [&](unsigned I) {
        return Step.Lanes[I] == (Step.Lanes[0] + I * Step.getLaneStep()) % 4;
      });
  std::optional<unsigned> Table = Layout.place(Images);
  if (!Table)
    return std::nullopt;
  Step.Table = *Table;
  return Step;
}

double VectorPacker::estimateGain(const VectorTarget &Target) const {
  double Gain = 0;
  for (const Sum *S : Target.Sums)
    for (const SumTerm &T : S->Terms)
      Gain += getCostInMemory(T, M);
  for (const VectorTarget::Step &Step : Target.Steps)
    Gain -= Step.IsFused ? 1 : 2 + needsShuffle(Step);
  if (!getRank(Target.Words[0]))
    Gain -= InsertCost;
  if (!Target.IsTogether)
    return Gain - ExtractCost;
  // As for a pair, each load that goes counts with its xor.
  for (Value *Other : Target.Sums[0]->Others)
    Gain += getRank(Other) ? 6 : -InsertCost;
  return Gain;
}

void VectorPacker::pack(const SumGroup &R) {
  if (R.Sums.size() != 4 || R.Words.size() != 4)
    return;
  VectorTarget Target{};
  copy(R.Sums, Target.Sums.begin());
  copy(R.Words, Target.Words.begin());
  auto GetSumRank = [&](const Sum *S) {
    int64_t Total = 0;
    for (Value *Other : S->Others)
      Total += getRank(Other).value_or(0);
    return Total;
  };
  stable_sort(Target.Sums, [&](const Sum *A, const Sum *B) {
    return GetSumRank(A) < GetSumRank(B);
  });
  stable_sort(Target.Words,
              [&](Value *A, Value *B) { return getRank(A) < getRank(B); });

  ChipLayout Layout = Plan.Layout;
  for (auto [Word, Step] : zip_equal(Target.Words, Target.Steps)) {
    std::optional<VectorTarget::Step> Planned = planStep(Target, Word, Layout);
    if (!Planned)
      return;
    Step = *Planned;
  }
  Target.IsTogether = all_of(Target.Sums, [&](const Sum *A) {
    return all_of(Target.Sums,
                  [&](const Sum *B) { return canComputeTogether(*A, *B); });
  });
  Target.Gain = estimateGain(Target);

  Plan.Layout = Layout;
  for (auto [Lane, S] : enumerate(Target.Sums))
    Lanes[S->Root] = Lane;
  Plan.Vectors.push_back(Target);
}

void xcrypt::packVectors(ChipPlan &Plan, const Machine &M) {
  VectorPacker Packer(Plan, M);
  for (const SumGroup &R : findSumGroups(Plan.Sums))
    Packer.pack(R);
}
