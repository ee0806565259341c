//===- LoopTables.h - Tables that a loop can keep to itself -----*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A writable table can be used from a private copy throughout a loop if the
// whole of it exists, and nothing in the loop but its own lookups and stores
// reaches it. Whatever alias analysis cannot rule out is checked at run time.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_LOOPTABLES_H
#define XCRYPT_ANALYSIS_LOOPTABLES_H

#include "XCrypt/Analysis/Lookups.h"
#include "XCrypt/Analysis/Machine.h"
#include <variant>

namespace llvm {
class Loop;
class SCEV;
class ScalarEvolution;

namespace xcrypt {

/// The bytes from Begin up to End.
struct AddressRange {
  const SCEV *Begin, *End;
  /// An access that the loop can skip need not be valid in every iteration, so
  /// its address may wrap around. The range then holds only if Begin <= End,
  /// and no count of repeats in Limits is above the number beside it.
  bool MayWrap = false;
  SmallSetVector<std::pair<const SCEV *, uint64_t>, 2> Limits = {};
};

struct LoopTables {
  Loop *L;
  /// How often the loop goes round again.
  const SCEV *Repeats;
  /// The accesses to writable tables, all of which have the same base.
  std::vector<Lookup> Lookups;
  std::vector<TableStore> Stores;
  /// The tables, and what must not overlap them.
  AddressRange Tables;
  SmallVector<AddressRange, 2> Others;
  /// If there are stores, so many iterations write every entry.
  unsigned MinTrips = 1;
};

/// Loads that are the same in every iteration unless a store reaches them.
struct LoopKeys {
  SmallVector<LoadInst *, 0> Loads;
  /// The loads, and what must not overlap them.
  AddressRange Span{};
  SmallVector<AddressRange, 2> Others;
};

/// As many of \p L's keys as there may be registers for. \p L has no barrier.
LoopKeys findLoopKeys(Loop &L, Function &F, FunctionAnalysisManager &FAM);

/// Describes \p L's writable tables, or says why they have to stay in memory.
/// \p Accesses are those in \p L.
std::variant<LoopTables, StringRef>
analyzeLoopTables(Loop &L, const TableAccesses &Accesses, Function &F,
                  FunctionAnalysisManager &FAM);

/// Calls \p Try on each loop that has lookups in writable tables, the outermost
/// first, and not on those inside one for which it returns true.
void forEachLoopWithTables(
    Function &F, FunctionAnalysisManager &FAM,
    function_ref<bool(Loop &, const TableAccesses &)> Try);

/// Whether \p S can be computed on the way into \p L.
bool canExpandBefore(const SCEV *S, const Loop &L, ScalarEvolution &SE);

/// \p L's count of repeats, if that can be computed before it.
const SCEV *getRepeats(const Loop &L, ScalarEvolution &SE);

/// Whether a loop with that count of repeats might make \p Trips trips.
bool canRunFor(const SCEV *Repeats, double Trips, ScalarEvolution &SE);

/// How often \p BB runs each time that \p Top, its dominator, does. A loop of
/// unknown length counts once, so that a gain is not overstated.
double getFrequency(const BasicBlock *BB, const BasicBlock *Top, Function &F,
                    FunctionAnalysisManager &FAM);

/// Whether \p Access moves one whole entry that the on-chip tables could hold.
bool isPlainAccess(const Table &T, const Field &Index, Instruction &Access,
                   const Machine &M);

} // namespace xcrypt
} // namespace llvm

#endif // XCRYPT_ANALYSIS_LOOPTABLES_H
