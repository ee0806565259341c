//===- KeyOrder.cpp - A layout from the order of the keys -----------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The on-chip tables can hold any round, so no instruction says where a byte
// must be. It goes where its key is in memory, and then the keys need no
// shuffling.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Addresses.h"
#include "XCrypt/Transforms/Rounds/Inputs.h"
#include "XCrypt/Transforms/Rounds/Layout.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;
using namespace llvm::xcrypt;

/// The order of \p State in the first array that gives a byte to each of its
/// own.
static std::optional<Layout::Places>
findOrder(ArrayRef<unsigned> State, ArrayRef<SmallVector<XorSum, 2>> Inputs,
          XorSums &Sums, ScalarEvolution &SE, const LoopInfo &LI) {
  // For each base, the offsets that each byte takes from it.
  MapVector<const SCEV *, SmallMapVector<unsigned, int64_t, 16>> Arrays;
  for (unsigned Byte : State)
    for (const XorSum &Sum : Inputs[Byte])
      Sum.forEachSource([&](unsigned N, auto) {
        const XorSums::Source &S = Sums.getSource(N);
        std::optional<unsigned> Number = findWholeByte(Sum, N, Sums);
        if (!Number || S.Kind != XorSums::Source::Opaque || !isa<LoadInst>(S.V))
          return;
        auto [Base, Offset] = Address::of(*cast<LoadInst>(S.V), SE, LI);
        Arrays[Base].insert({Byte, Offset + *Number});
      });

  for (const auto &Offsets : make_second_range(Arrays)) {
    int64_t Lowest = *min_element(make_second_range(Offsets));
    Layout::Places Order;
    if (Offsets.size() == State.size() && all_of(Offsets, [&](auto Entry) {
          uint64_t Place = Entry.second - Lowest;
          return Place < Order.size() &&
                 !std::exchange(Order[Place], Entry.first);
        }))
      return Order;
  }
  return std::nullopt;
}

Layout Layout::followKeys(const Rounds &R, XorSums &Sums, ScalarEvolution &SE,
                          const LoopInfo &LI) {
  std::vector<SmallVector<XorSum, 2>> Inputs(R.bytes().size());
  for (const Round &Each : R.rounds())
    for (const Round::Equation &E : Each.Equations)
      append_range(Inputs[E.Byte], E.Rest);
  for (auto [Byte, Own] : zip_equal(R.bytes(), Inputs))
    if (Byte.Index)
      Own.push_back(Sums.getIndex(*Byte.Index).Bits);

  Layout Result;
  Result.R = &R;
  for (auto [N, State] : enumerate(R.states())) {
    // One column at a time gains nothing over the lookups as they are.
    if (State.size() <= 4)
      continue;
    Places Natural;
    copy(State, Natural.begin());
    Result.add(N, findOrder(State, Inputs, Sums, SE, LI).value_or(Natural));
  }
  return Result;
}
