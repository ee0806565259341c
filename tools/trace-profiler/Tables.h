//===- Tables.h - Finds lookup tables ---------------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Collects indexed accesses, and at the end decides which were lookups and in
// which tables.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRACE_PROFILER_TABLES_H
#define XCRYPT_TRACE_PROFILER_TABLES_H

#include "Dataflow.h"
#include "Footprint.h"

#include "llvm/ADT/MapVector.h"

#include <map>
#include <set>

namespace xcrypt {

enum class Access : uint8_t { Load, SBox, OnChip };

struct Table {
  /// Of entry 0; on chip, the table's number.
  uint64_t Address = 0;
  /// The lowest and highest address accessed.
  uint64_t Lowest = 0, Highest = 0;
  /// In bytes: from one entry to the next, and what was accessed of each.
  uint64_t Stride = 0, Width = 0;
  /// How many entries the index can select, and how many it did.
  uint64_t Entries = 0, Touched = 0;
  uint64_t Lookups = 0, Writes = 0;
  std::set<Access> ReadBy;
  bool IsOnStack = false;
};

class TableFinder {
public:
  /// The addresses of tables in memory are tagged by \p History.
  explicit TableFinder(const AddressHistory &History) : History(History) {}

  /// \p Flow must not have executed the instruction yet.
  void observe(Site &S, const Execution &Exec, const Effects &Done,
               const Dataflow &Flow);

  /// Returns the tables, and sets each site's count of lookups. Call it once.
  std::vector<Table> finish();
  /// After finish: the lookups in tables that there were too many of to list.
  uint64_t getUnlisted() const { return Unlisted; }

private:
  /// The accesses that share a base, an index mask and a size.
  struct View {
    Access By;
    uint64_t Base, Mask, Size;
    bool IsOnStack = false;
    llvm::DenseSet<uint64_t> Offsets = {};
    llvm::SmallMapVector<Site *, uint64_t, 2> Accesses = {};
  };
  /// How one site's index has behaved.
  struct Habit {
    View *Last = nullptr;
    uint64_t LastOffset = 0, LastStep = 0;
    /// Accesses with any index, with data for an index, and past the limit on
    /// the views that one site may start.
    uint64_t Indexed = 0, ByData = 0, Dropped = 0;
    unsigned NumViews = 0;
  };
  struct Group;

  void record(Site &S, View Key, const TableIndex &Index);
  bool looksUp(Site &S) const;
  std::vector<Group> group() const;

  const AddressHistory &History;
  std::map<std::tuple<Access, uint64_t, uint64_t, uint64_t>, View> Views;
  llvm::DenseMap<Site *, Habit> Habits;
  uint64_t Unlisted = 0;
};

} // namespace xcrypt

#endif // XCRYPT_TRACE_PROFILER_TABLES_H
