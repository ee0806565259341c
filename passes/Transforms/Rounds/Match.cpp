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
                                     const Layout *Places, bool MustFollow,
                                     const XorSums &Sums) {
  Bundle State(S.Bytes);
  // The state whose layout all the indices follow, if there is one.
  std::optional<unsigned> Known;
  bool Follows = Places;
  unsigned Depth = 0;
  for (const auto &[Index, Tables] : Columns) {
    std::optional<Layout::Place> Advice =
        Places ? Places->findIndex(Index) : std::nullopt;
    unsigned First = Advice ? Advice->Number : 0, N = 0;
    while (N != S.Bytes && (State[(First + N) % S.Bytes] ||
                            !fits(Tables, S, (First + N) % S.Bytes, Terms)))
      ++N;
    if (N == S.Bytes || (MustFollow && N))
      return std::nullopt;
    State[(First + N) % S.Bytes] = Sums.getIndex(Index).Byte;
    Depth = std::max(Depth, Sums.getIndex(Index).Depth);
    Follows &= Advice && !N && Advice->State == Known.value_or(Advice->State);
    Known = Advice ? Advice->State : 0;
  }

  for (unsigned From : seq(S.Bytes)) {
    if (State[From])
      continue;
    if (!fits(Column(), S, From, Terms)) {
      State[From] = XorSum();
      continue;
    }
    // Another user will want the whole state, and one copy of it is enough.
    if (std::optional<unsigned> Byte =
            Follows && Known ? Places->getPlaces(*Known)[From] : std::nullopt)
      if (std::optional<unsigned> Mate =
              Places->getRounds().bytes()[*Byte].Index;
          Mate && Sums.getIndex(*Mate).Depth <= Depth)
        State[From] = Sums.getIndex(*Mate).Byte;
  }
  return State;
}

static std::map<unsigned, Column> getColumns(const Bundle &Terms,
                                             const XorSums &Sums) {
  std::map<unsigned, Column> Columns;
  for (auto [To, Byte] : enumerate(Terms))
    if (Byte)
      for (const auto &[Index, Entries] : Sums.getTablesByByte(*Byte))
        if (ByteTable Table = toByteTable(Entries); Table != ByteTable{})
          Columns[Index][To] = Table;
  return Columns;
}

std::optional<Match> xcrypt::matchStep(const Bundle &Terms,
                                       ArrayRef<const Step *> Steps,
                                       const Layout *Places,
                                       const XorSums &Sums) {
  std::map<unsigned, Column> Columns = getColumns(Terms, Sums);
  // A step on chip may be another's with its bytes in a different order.
  for (size_t Try : seq(Places ? 0 : Steps.size(), 2 * Steps.size())) {
    const Step *S = Steps[Try % Steps.size()];
    std::optional<Bundle> State = arrange(
        Columns, *S, Terms, Places, /*MustFollow=*/Try < Steps.size(), Sums);
    if (!State)
      continue;
    Match Found{S, std::move(*State), {}, nullptr};
    for (auto [To, Byte] : enumerate(Terms)) {
      uint8_t AtZero = Byte.value_or(XorSum()).evaluate([&](unsigned N) {
        Found.Lookup = cast<Instruction>(Sums.getSource(N).V);
        return Sums.getSource(N).Table->front();
      });
      Found.Constant.push_back(XorSum(AtZero ^ S->AtZero[To]));
    }
    return Found;
  }
  return std::nullopt;
}

std::optional<Order> xcrypt::findOrder(const Bundle &Terms,
                                       ArrayRef<const Step *> Steps,
                                       const Layout &Places,
                                       const XorSums &Sums) {
  // For each byte, its tables and the places of their indices.
  std::map<unsigned, Column> Columns = getColumns(Terms, Sums);
  SmallVector<SmallVector<std::pair<unsigned, const ByteTable *>, 4>, 16> Rows(
      Terms.size());
  for (const auto &[Index, Tables] : Columns) {
    std::optional<Layout::Place> Advice = Places.findIndex(Index);
    // A state may have more bytes than the step takes.
    if (!Advice || Advice->Number >= Terms.size())
      return std::nullopt;
    for (const auto &[To, Table] : Tables)
      Rows[To].emplace_back(Advice->Number, &Table);
  }

  for (const Step *S : Steps) {
    Order Found(Terms.size());
    unsigned Taken = 0;
    auto Place = [&](unsigned Byte) {
      for (unsigned N = 0; N != S->Bytes; ++N)
        if (unsigned To = (Byte + N) % S->Bytes;
            !(Taken >> To & 1) && all_of(Rows[Byte], [&](auto Term) {
              return S->gives(To, Term.first, *Term.second);
            })) {
          Found[Byte] = To;
          Taken |= 1 << To;
          return true;
        }
      return false;
    };
    if (all_of(seq(S->Bytes), [&](unsigned Byte) {
          return Rows[Byte].empty() || Place(Byte);
        }))
      return Found;
  }
  return std::nullopt;
}
