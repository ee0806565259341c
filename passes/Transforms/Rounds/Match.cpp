//===- Match.cpp - Terms as a step ----------------------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An index fits a place if, for every byte that is needed, the step's table
// from that place equals the index's own in all 256 entries. A place that
// reaches such a byte and has no index is given zero.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/Match.h"

using namespace llvm;
using namespace llvm::xcrypt;

namespace {

/// What one index gives to each byte.
using Column = SmallDenseMap<unsigned, ByteTable, 4>;

} // namespace

static bool fits(const Column &Tables, const Step &S, unsigned From,
                 const Bundle &Terms) {
  return all_of(seq(S.Bytes), [&](unsigned To) {
    auto It = Tables.find(To);
    return !Terms[To] || (It == Tables.end() ? !S.getTable(To, From)
                                             : S.gives(To, From, It->second));
  });
}

static std::optional<Bundle> arrange(const std::map<unsigned, Column> &Columns,
                                     const Step &S, const Bundle &Terms,
                                     const Layout *Places,
                                     const XorSums &Sums) {
  Bundle State(S.Bytes);
  // The state whose layout all the indices follow, if there is one.
  std::optional<unsigned> Known;
  bool Follows = Places;
  for (const auto &[Index, Tables] : Columns) {
    std::optional<Layout::Place> Advice =
        Places ? Places->findIndex(Index) : std::nullopt;
    unsigned First = Advice ? Advice->Number : 0, N = 0;
    while (N != S.Bytes && (State[(First + N) % S.Bytes] ||
                            !fits(Tables, S, (First + N) % S.Bytes, Terms)))
      ++N;
    if (N == S.Bytes)
      return std::nullopt;
    State[(First + N) % S.Bytes] = Sums.getIndex(Index).Bits;
    Follows &= Advice && !N && Advice->State == Known.value_or(Advice->State);
    Known = Advice ? Advice->State : 0;
  }

  for (unsigned From : seq(S.Bytes)) {
    if (State[From])
      continue;
    if (!fits(Column(), S, From, Terms))
      State[From] = XorSum();
    // Another user will want the whole state, and one copy of it is enough.
    else if (Follows && Known)
      if (std::optional<unsigned> Byte = Places->getPlaces(*Known)[From])
        State[From] =
            Sums.getIndex(*Places->getRounds().bytes()[*Byte].Index).Bits;
  }
  return State;
}

std::optional<Match> xcrypt::matchStep(const Bundle &Terms,
                                       ArrayRef<const Step *> Steps,
                                       const Layout *Places,
                                       const XorSums &Sums) {
  std::map<unsigned, Column> Columns;
  SmallVector<uint8_t, 16> AtZero(Terms.size());
  Instruction *Lookup = nullptr;
  for (auto [To, Byte] : enumerate(Terms)) {
    if (!Byte || Byte->isConstant())
      continue;
    Lookup = cast<Instruction>(Sums.getSource(Byte->wires()[0].Source).V);
    for (const auto &[Index, Entries] : Sums.getTables(*Byte)) {
      AtZero[To] ^= Entries[0];
      if (ByteTable Table = toByteTable(Entries); Table != ByteTable{})
        Columns[Index][To] = Table;
    }
  }
  for (const Step *S : Steps) {
    std::optional<Bundle> State = arrange(Columns, *S, Terms, Places, Sums);
    if (!State)
      continue;
    Bundle Constant;
    for (auto [To, Own] : enumerate(AtZero))
      Constant.push_back(XorSum(uint8_t(Own ^ S->AtZero >> 8 * (To % 4))));
    return Match{S, std::move(*State), std::move(Constant), Lookup};
  }
  return std::nullopt;
}
