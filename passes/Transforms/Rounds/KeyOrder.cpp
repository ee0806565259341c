//===- KeyOrder.cpp - A layout from the order of the keys -----------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The on-chip tables can hold any round, so no instruction says where a byte
// must be. It goes where its key is in memory, and then the keys need no
// shuffling. A state without keys repeats an earlier round where it can.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Addresses.h"
#include "XCrypt/Transforms/Rounds/Layout.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::xcrypt;

/// The bit of \p Load that is in the middle of a byte, if it is there beside
/// its neighbour. \p From are the load's wires to that byte.
static std::optional<unsigned> findMiddleBit(ArrayRef<XorSum::Wire> From,
                                             const LoadInst &Load) {
  auto Find = [&](uint64_t Feeds) {
    return find_if(From, [=](XorSum::Wire W) { return W.Feeds == Feeds; });
  };
  const XorSum::Wire *Low = Find(0x08), *High = Find(0x10);
  if (Low == From.end() || High == From.end() ||
      (Low->Bit + 1) % Load.getType()->getIntegerBitWidth() != High->Bit)
    return std::nullopt;
  return Low->Bit;
}

/// For each byte of a state, the offset in bits of what it takes from one
/// array.
using Offsets = SmallMapVector<unsigned, int64_t, 16>;
using Arrays = MapVector<const SCEV *, Offsets>;

/// The arrays that give a field to each byte of \p State. Of two in one object,
/// such as an IV and a key, the first byte takes the nearer to the offset in \p
/// Latest, and the others follow it.
static Arrays findArrays(ArrayRef<unsigned> State,
                         const DenseMap<const SCEV *, int64_t> &Latest,
                         ArrayRef<SmallVector<XorSum, 2>> Inputs, XorSums &Sums,
                         ScalarEvolution &SE, const LoopInfo &LI) {
  Arrays Found;
  for (unsigned Byte : State)
    for (const XorSum &Sum : Inputs[Byte])
      Sum.forEachSource([&](unsigned N, ArrayRef<XorSum::Wire> From) {
        const XorSums::Source &S = Sums.getSource(N);
        auto *Load = dyn_cast<LoadInst>(S.V);
        if (!Load || S.Kind != XorSums::Source::Opaque)
          return;
        if (std::optional<unsigned> Bit = findMiddleBit(From, *Load)) {
          auto [Base, Offset] = Address::of(*Load, SE, LI);
          int64_t Own = 8 * Offset + *Bit;
          Offsets &Array = Found[Base];
          int64_t &Best = Array.insert({Byte, Own}).first->second;
          int64_t Near =
              Array.size() == 1 ? Latest.lookup(Base) : Array.front().second;
          if (std::abs(Own - Near) < std::abs(Best - Near))
            Best = Own;
        }
      });
  // A key that several bytes share does not tell them apart.
  Found.remove_if([&](auto &Array) {
    auto All = make_second_range(Array.second);
    return std::set(All.begin(), All.end()).size() != State.size();
  });
  return Found;
}

static Layout::Places findOrder(Offsets Array) {
  auto Sorted = Array.takeVector();
  stable_sort(Sorted, less_second());
  // A state that lacks some bytes keeps room for them.
  int64_t Lowest = Sorted.front().second;
  Layout::Places Order;
  if (!all_of(Sorted, [&](auto Entry) {
        uint64_t Place = (Entry.second - Lowest) / 8;
        return (Entry.second - Lowest) % 8 == 0 && Place < Order.size() &&
               !std::exchange(Order[Place], Entry.first);
      })) {
    Order = {};
    copy(make_first_range(Sorted), Order.begin());
  }
  return Order;
}

/// Without keys, the order of the bits in the words that hold the state.
static Layout::Places findNaturalOrder(SmallVector<unsigned, 16> State,
                                       const Rounds &R, const XorSums &Sums) {
  auto GetRank = [&](unsigned Byte) {
    std::optional<unsigned> Index = R.bytes()[Byte].Index;
    return Index ? Sums.getIndex(*Index).Bits.wires().back().atom()
                 : std::pair(0u, 0u);
  };
  stable_sort(State,
              [&](unsigned A, unsigned B) { return GetRank(A) < GetRank(B); });
  Layout::Places Order;
  copy(State, Order.begin());
  return Order;
}

/// Each term's place in \p From, and its table.
using Reads = std::set<std::pair<unsigned, const ByteTable *>>;
static Reads getReads(const Round::Equation &E,
                      ArrayRef<std::optional<unsigned>> From) {
  Reads All;
  for (Round::Term T : E.Terms)
    All.emplace(find(From, T.Byte) - From.begin(), T.Table);
  return All;
}

/// The order of \p State, if there is one, in which a round that makes it is
/// the same step as one that \p Known has placed.
static std::optional<Layout::Places> findSameOrder(unsigned State,
                                                   const Layout &Known) {
  ArrayRef<Round> All = Known.getRounds().rounds();
  const Round *Own = find_if(All, [&](const Round &Each) {
    return Each.To == State && !Known.getPlaces(Each.From).empty();
  });
  const Round *Model = find_if(All, [&](const Round &Each) {
    return !Known.getPlaces(Each.From).empty() &&
           !Known.getPlaces(Each.To).empty();
  });
  if (Own == All.end() || Model == All.end() ||
      Own->Equations.size() != Known.getRounds().states()[State].size())
    return std::nullopt;
  std::map<Reads, unsigned> Free;
  auto To = Known.getPlaces(Model->To);
  for (const Round::Equation &E : Model->Equations)
    Free[getReads(E, Known.getPlaces(Model->From))] =
        find(To, E.Byte) - To.begin();
  Layout::Places Order;
  for (const Round::Equation &E : Own->Equations) {
    auto Same = Free.extract(getReads(E, Known.getPlaces(Own->From)));
    if (!Same)
      return std::nullopt;
    Order[Same.mapped()] = E.Byte;
  }
  return Order;
}

std::vector<Step> Layout::getSteps(unsigned StateBytes) const {
  auto Describe = [&](const Round &Of) -> std::optional<Step> {
    auto From = getPlaces(Of.From).take_front(StateBytes),
         To = getPlaces(Of.To).take_front(StateBytes);
    Step S(StateBytes);
    for (const Round::Equation &E : Of.Equations)
      for (Round::Term T : E.Terms) {
        const auto *Row = find(To, E.Byte), *Column = find(From, T.Byte);
        if (Row == To.end() || Column == From.end())
          return std::nullopt;
        S.setTable(Row - To.begin(), Column - From.begin(), T.Table);
        S.AtZero[Row - To.begin()] = E.Constant;
      }
    return S;
  };
  std::vector<Step> Steps;
  for (const Round &Each : R->rounds())
    if (std::optional<Step> S = Describe(Each))
      Steps.push_back(std::move(*S));
  return Steps;
}

Layout Layout::interleaveColumns() const {
  Layout Result;
  Result.R = R;
  for (auto [State, Order] : States) {
    std::swap_ranges(&Order[4], &Order[8], &Order[8]);
    Result.add(State, Order);
  }
  return Result;
}

Layout Layout::followKeys(const Rounds &R, XorSums &Sums, ScalarEvolution &SE,
                          const LoopInfo &LI) {
  std::vector<SmallVector<XorSum, 2>> Inputs(R.bytes().size());
  for (const Round &Each : R.rounds())
    for (const Round::Equation &E : Each.Equations)
      append_range(Inputs[E.Byte], E.Rest);
  for (auto [Byte, Own] : zip_equal(R.bytes(), Inputs))
    if (Byte.Index)
      Own.push_back(Sums.getIndex(*Byte.Index).Byte);

  // The first state has the input in it too, and the keys are in most.
  std::vector<Arrays> Found(R.states().size());
  DenseMap<const SCEV *, unsigned> Uses;
  DenseMap<const SCEV *, int64_t> Latest;
  for (auto [State, Own] : zip_equal(reverse(R.states()), reverse(Found))) {
    Own = findArrays(State, Latest, Inputs, Sums, SE, LI);
    for (auto &[Base, Array] : Own) {
      ++Uses[SE.getPointerBase(Base)];
      Latest[Base] = Array.front().second;
    }
  }

  Layout Result;
  Result.R = &R;
  for (auto [N, State, Own] : enumerate(R.states(), Found)) {
    // One column at a time gains nothing over the lookups as they are.
    if (State.size() <= 4)
      continue;
    auto *Keys = max_element(Own, [&](auto &A, auto &B) {
      return Uses[SE.getPointerBase(A.first)] <
             Uses[SE.getPointerBase(B.first)];
    });
    std::optional<Places> Order =
        Own.empty() ? findSameOrder(N, Result) : findOrder(Keys->second);
    Result.add(N, Order ? *Order : findNaturalOrder(State, R, Sums));
  }
  return Result;
}
