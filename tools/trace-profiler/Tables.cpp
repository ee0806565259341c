//===- Tables.cpp - Finds lookup tables -----------------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Tables.h"

#include "MCTargetDesc/RISCVMCTargetDesc.h"

#include <numeric>

using namespace llvm;
using namespace xcrypt;

/// Bounds the memory that a site takes if its base moves all the time.
static constexpr unsigned MaxViewsPerSite = 1024;
/// It takes this many accesses to tell a pattern from chance.
static constexpr uint64_t EnoughAccesses = 16;
/// Offsets with no bound that reach further are more likely pointers.
static constexpr uint64_t MaxUnboundedEntries = 1 << 16;

void TableFinder::record(Site &S, View Key, const TableIndex &Index) {
  Habit &H = Habits[&S];
  uint64_t Step = Index.Offset - std::exchange(H.LastOffset, Index.Offset);
  bool IsRegular = std::exchange(H.LastStep, Step) == Step;
  ++H.Indexed;
  H.ByData += Index.Mask ? !Index.IsCounter
                         : !IsRegular && H.Last && H.Last->Base == Key.Base;

  std::tuple Name(Key.By, Key.Base, Key.Mask, Key.Size);
  auto Found = Views.find(Name);
  if (Found == Views.end()) {
    if (H.NumViews == MaxViewsPerSite) {
      ++H.Dropped;
      return;
    }
    ++H.NumViews;
    Found = Views.emplace(Name, std::move(Key)).first;
  }
  H.Last = &Found->second;
  H.Last->Offsets.insert(Index.Offset);
  ++H.Last->Accesses[&S];
}

void TableFinder::observe(Site &S, const Execution &Exec, const Effects &Done,
                          const Dataflow &Flow) {
  const Footprint &Touched = Done.Touched;
  auto Record = [&](Access By, uint64_t Address, uint64_t Size,
                    const TableIndex &Index) {
    record(S,
           {By, History.tag(Address) - Index.Offset, Index.Mask, Size,
            Flow.isOnStack(Address)},
           Index);
  };

  if (S.F.Does == Action::SBox) {
    const MCInst &Inst = S.Decoded->Inst;
    uint64_t Address =
        Done.Lookup ? Done.Lookup->Address : Touched.Reads[0].Begin;
    uint64_t Size = Done.Lookup ? Done.Lookup->Size : Touched.Reads[0].Size;
    unsigned Shift = 8 * Inst.getOperand(SBoxByteOperand).getImm();
    uint8_t Index = Exec.Rs2 >> Shift;
    uint8_t Varying = Flow.getRegister(S.F.Sources[1]).Varying >> Shift;
    uint64_t Mask = Varying ? Varying : TableEntries - 1;
    Record(Access::SBox, Address, Size,
           {(Index & Mask) * Size, Mask * Size, false});
  } else if (S.F.Does == Action::Load || S.F.Does == Action::Store) {
    std::optional<TableIndex> Index =
        Flow.getRegister(S.F.Sources[0]).getIndex();
    if (Index && !Exec.Accesses.empty())
      Record(Access::Load, Exec.Accesses[0].Address, Exec.Accesses[0].Size,
             *Index);
  } else {
    for (const Range &R : concat<const Range>(Touched.Reads, Touched.Writes))
      if (R.In == Space::Tables && R.Size == 1)
        record(S,
               {Access::OnChip, R.Begin / TableEntries, TableEntries - 1,
                S.F.EntrySize},
               {R.Begin % TableEntries, TableEntries - 1, false});
  }
}

static bool isWrite(const Site &S) {
  return S.F.Does == Action::Store ||
         S.Decoded->Inst.getOpcode() == RISCV::CX_PTLW;
}

bool TableFinder::looksUp(Site &S) const {
  const Habit &H = Habits.at(&S);
  return !isWrite(S) && S.usually(H.ByData) &&
         (H.Last->Mask || S.Executions >= EnoughAccesses);
}

/// The views of one table. Code may read an entry in parts, or index the same
/// array both as a whole and in halves.
struct TableFinder::Group {
  SmallVector<const View *, 2> Members;
  uint64_t Lowest, Highest, Stride;

  explicit Group(const View &V) : Members{&V} {
    auto [Low, High] = std::minmax_element(V.Offsets.begin(), V.Offsets.end());
    Lowest = V.Base + *Low;
    Highest = V.Base + *High;
    uint64_t Seen = 0;
    for (uint64_t Offset : V.Offsets)
      Seen = std::gcd(Seen, Offset - *Low);
    // A mask cannot show a factor that is no power of two.
    if (V.Offsets.size() >= EnoughAccesses && !(V.Mask && isPowerOf2_64(Seen)))
      Stride = Seen;
    else
      Stride = V.Mask ? V.Mask & -V.Mask : V.Size;
  }

  const View &front() const { return *Members.front(); }
  bool isOnChip() const { return front().By == Access::OnChip; }

  auto getOrder() const {
    return std::tuple(isOnChip(), Stride, front().Base, Lowest);
  }

  /// \p Next must not come before this in order.
  bool absorb(const Group &Next) {
    bool SharesEntries = Next.front().Base - front().Base < Stride;
    bool Overlaps =
        !isOnChip() && Next.Lowest <= Highest && Lowest <= Next.Highest;
    if (isOnChip() != Next.isOnChip() || Stride != Next.Stride ||
        (!SharesEntries && !Overlaps))
      return false;
    append_range(Members, Next.Members);
    Lowest = std::min(Lowest, Next.Lowest);
    Highest = std::max(Highest, Next.Highest);
    return true;
  }

  Table describe() const;
};

Table TableFinder::Group::describe() const {
  Table T{front().Base, Lowest, Highest, Stride};
  T.IsOnStack = front().IsOnStack;
  DenseSet<uint64_t> Entries, Bytes;
  for (const View *V : Members) {
    uint64_t Start = V->Base - T.Address, Last = 0;
    for (uint64_t Offset : V->Offsets) {
      Entries.insert((Start + Offset) / Stride);
      Last = std::max(Last, Offset);
    }
    if (V->Mask && isPowerOf2_64(Stride))
      Last = V->Mask;
    T.Entries = std::max(T.Entries, (Start + Last) / Stride + 1);
    for (uint64_t I = 0; I != V->Size; ++I)
      Bytes.insert(Start % Stride + I);
    for (auto [S, Count] : V->Accesses) {
      (isWrite(*S) ? T.Writes : T.Lookups) += Count;
      T.ReadBy.insert(V->By);
    }
  }
  T.Touched = Entries.size();
  T.Width = Bytes.size();
  return T;
}

std::vector<TableFinder::Group> TableFinder::group() const {
  std::vector<Group> Singles, Groups;
  for (const View &V : make_second_range(Views))
    // Unbounded and regular is how code walks any buffer.
    if (V.Mask || any_of(V.Accesses, [&](auto A) {
          return A.first->usually(Habits.at(A.first).ByData);
        }))
      Singles.emplace_back(V);
  sort(Singles, [](const Group &A, const Group &B) {
    return A.getOrder() < B.getOrder();
  });
  for (const Group &G : Singles)
    if (Groups.empty() || !Groups.back().absorb(G))
      Groups.push_back(G);
  sort(Groups, [](const Group &A, const Group &B) {
    return std::tuple(A.isOnChip(), A.front().Base, A.Stride) <
           std::tuple(B.isOnChip(), B.front().Base, B.Stride);
  });
  return Groups;
}

std::vector<Table> TableFinder::finish() {
  for (auto &[S, H] : Habits) {
    if (!looksUp(*S))
      continue;
    // An index that starts from a constant is not seen as one the first time.
    if (H.Indexed < S->Executions)
      H.Last->Accesses[S] += S->Executions - H.Indexed;
    S->Lookups += H.Dropped;
    Unlisted += H.Dropped;
  }

  std::vector<Table> Tables;
  for (const Group &G : group()) {
    Table T = G.describe();
    bool IsLookedUp = any_of(G.Members, [&](const View *V) {
      return (V->Mask || T.Entries <= MaxUnboundedEntries) &&
             any_of(V->Accesses, [&](auto A) { return looksUp(*A.first); });
    });
    // One entry of a few is more often the tail of a buffer.
    if (!IsLookedUp || (T.Touched == 1 && T.Entries < TableEntries &&
                        T.ReadBy == std::set{Access::Load}))
      continue;
    for (const View *V : G.Members)
      for (auto [S, Count] : V->Accesses)
        S->Lookups += Count;
    // An index need not take every value that its type allows.
    if (!Tables.empty() && !G.isOnChip() && T.Lowest > Tables.back().Highest) {
      Table &Before = Tables.back();
      Before.Entries =
          std::clamp(divideCeil(T.Address - Before.Address, Before.Stride),
                     (Before.Highest - Before.Address) / Before.Stride + 1,
                     Before.Entries);
    }
    Tables.push_back(std::move(T));
  }
  return Tables;
}
