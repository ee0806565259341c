//===- Layout.cpp - Where a state's bytes live ----------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each chain of rounds is tried with its first output byte in each of the 16
// places. AES allows all of them in straight-line code and four in a loop. The
// one in which the keys need no shuffling is found by the cost model; the
// outputs' own order is nearly always it, and then no other is offered.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/Layout.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace llvm::xcrypt;

static constexpr unsigned NumPlaces = Round::MaxBytes, MaxLayouts = 4;

ArrayRef<std::optional<unsigned>> Layout::getPlaces(unsigned State) const {
  auto It = States.find(State);
  if (It == States.end())
    return {};
  return It->second;
}

std::optional<Layout::Place> Layout::findIndex(unsigned Index) const {
  auto It = Indices.find(Index);
  return It == Indices.end() ? std::nullopt : std::optional(It->second);
}

void Layout::add(unsigned State, const Places &Order) {
  States[State] = Order;
  for (auto [Number, Byte] : enumerate(Order))
    if (Byte && R->bytes()[*Byte].Index)
      Indices[*R->bytes()[*Byte].Index] = {State, unsigned(Number)};
}

namespace llvm::xcrypt {

class LayoutSolver {
public:
  LayoutSolver(const Rounds &R, ArrayRef<const Step *> Steps);
  std::vector<Layout> run();

private:
  /// The place of one byte determines that of another.
  struct Link {
    unsigned Other;
    std::array<uint8_t, NumPlaces> Places;
    /// It is through a step that mixes, so no other place would do.
    bool IsBinding;
  };
  struct Solution {
    DenseMap<unsigned, Layout::Places> States;
    DenseMap<unsigned, unsigned> PlaceOf;
    unsigned Conflicts = 0, WrongColumns = 0, WrongPlaces = 0;

    auto rank() const { return std::tuple(Conflicts, WrongColumns); }
  };

  void addLinks(const Round &Of, const Step &S);
  void place(unsigned Byte, unsigned Place, Solution &S) const;
  Solution solve(ArrayRef<unsigned> Chain, unsigned Seed) const;

  const Rounds &R;
  std::vector<SmallVector<Link, 4>> Links;
  IntEqClasses Chains;
};

} // namespace llvm::xcrypt

/// How many terms a byte of \p S has, with \p Table if that is given.
static size_t countTerms(const Step &S, const ByteTable *Table = nullptr) {
  return count_if(S.getRow(0), [=](const ByteTable *Own) {
    return Own && (!Table || *Own == *Table);
  });
}

/// The first of \p Steps that has all the tables of \p Of.
static const Step *findStep(const Round &Of, ArrayRef<const Step *> Steps) {
  const auto *It = find_if(Steps, [&](const Step *S) {
    return all_of(Of.Equations, [&](const Round::Equation &E) {
      return E.Terms.size() <= countTerms(*S) &&
             all_of(E.Terms,
                    [&](Round::Term T) { return countTerms(*S, T.Table); });
    });
  });
  return It == Steps.end() ? nullptr : *It;
}

void LayoutSolver::addLinks(const Round &Of, const Step &S) {
  bool Mixes = countTerms(S) > 1;
  DenseMap<const ByteTable *, std::pair<Link, Link>> ByTable;
  for (const Round::Equation &E : Of.Equations)
    for (Round::Term T : E.Terms) {
      // A coefficient that occurs twice in a column says nothing.
      if (countTerms(S, T.Table) != 1)
        continue;
      auto [It, IsNew] = ByTable.try_emplace(T.Table);
      auto &[Back, Forth] = It->second;
      for (unsigned To = 0; IsNew && To != NumPlaces; ++To)
        for (unsigned From = 0; From != NumPlaces; ++From)
          if (S.gives(To, From, *T.Table)) {
            Back.Places[To] = From;
            Forth.Places[From] = To;
          }
      Links[E.Byte].push_back({T.Byte, Back.Places, Mixes});
      Links[T.Byte].push_back({E.Byte, Forth.Places, Mixes});
    }
}

LayoutSolver::LayoutSolver(const Rounds &R, ArrayRef<const Step *> Steps)
    : R(R), Links(R.bytes().size()), Chains(R.states().size()) {
  for (const Round &Each : R.rounds())
    if (const Step *S = findStep(Each, Steps)) {
      addLinks(Each, *S);
      Chains.join(Each.From, Each.To);
    }
  Chains.compress();
}

void LayoutSolver::place(unsigned First, unsigned FirstPlace,
                         Solution &S) const {
  std::deque<std::pair<unsigned, unsigned>> Worklist{{First, FirstPlace}};
  while (!Worklist.empty()) {
    auto [Byte, Place] = Worklist.front();
    Worklist.pop_front();
    std::optional<unsigned> &Holder = S.States[R.bytes()[Byte].State][Place];
    if (Holder || S.PlaceOf.contains(Byte)) {
      S.Conflicts += Holder != Byte;
      continue;
    }
    Holder = Byte;
    S.PlaceOf[Byte] = Place;
    for (const Link &L : Links[Byte])
      Worklist.emplace(L.IsBinding ? Worklist.begin() : Worklist.end(), L.Other,
                       L.Places[Place]);
  }
}

LayoutSolver::Solution LayoutSolver::solve(ArrayRef<unsigned> Chain,
                                           unsigned Seed) const {
  Solution S;
  for (unsigned State : Chain) {
    ArrayRef<unsigned> Bytes = R.states()[State];
    if (R.bytes()[Bytes.front()].Index)
      continue;
    for (auto [Natural, Byte] : enumerate(Bytes)) {
      // What the equations leave open goes where it is output, if that is free.
      for (unsigned N = 0; N != NumPlaces && !S.PlaceOf.contains(Byte); ++N)
        if (unsigned Place = (Natural + Seed + N) % NumPlaces;
            !S.States[State][Place])
          place(Byte, Place, S);
      Seed = 0;
      S.WrongPlaces += S.PlaceOf[Byte] != Natural;
      S.WrongColumns += S.PlaceOf[Byte] / 4 != Natural / 4;
    }
  }
  return S;
}

std::vector<Layout> LayoutSolver::run() {
  std::vector<SmallVector<unsigned, 4>> Members(Chains.getNumClasses());
  for (unsigned State : seq<unsigned>(R.states().size()))
    Members[Chains[State]].push_back(State);

  std::vector<std::vector<Solution>> Solutions;
  size_t NumLayouts = 0;
  for (ArrayRef<unsigned> Chain : Members) {
    // One column at a time is for the 4-byte steps.
    if (Chain.size() == 1 ||
        all_of(Chain, [&](unsigned S) { return R.states()[S].size() <= 4; }))
      continue;
    std::vector<Solution> &Own = Solutions.emplace_back();
    Own.push_back(solve(Chain, 0));
    if (Own[0].Conflicts || Own[0].WrongPlaces)
      for (unsigned Seed = 1; Seed != NumPlaces; ++Seed) {
        Own.push_back(solve(Chain, Seed));
        stable_sort(Own, [](auto &A, auto &B) { return A.rank() < B.rank(); });
        Own.resize(std::min<size_t>(Own.size(), MaxLayouts));
      }
    NumLayouts = std::max(NumLayouts, Own.size());
  }

  std::vector<Layout> Layouts(NumLayouts);
  for (auto [N, L] : enumerate(Layouts)) {
    L.R = &R;
    for (ArrayRef<Solution> Own : Solutions)
      for (const auto &[State, Order] : Own[N < Own.size() ? N : 0].States)
        L.add(State, Order);
  }
  return Layouts;
}

std::vector<Layout> Layout::derive(const Rounds &R,
                                   ArrayRef<const Step *> Steps) {
  return LayoutSolver(R, Steps).run();
}
