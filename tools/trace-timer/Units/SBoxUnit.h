//===- SBoxUnit.h - S-box caches and their syncs ----------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Unaliased S-box lookups, after section 5 of Burke et al. (2000).
//
// On any core, such a lookup waits for no store, only for the last sync of its
// id, and the sync waits for every store before it. A core may also have one
// cache for each id: a single tag, the table's base, over sectors of one
// data-cache line that are fetched when first touched.
//
// The state advances in program order.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRACE_TIMER_UNITS_SBOXUNIT_H
#define XCRYPT_TRACE_TIMER_UNITS_SBOXUNIT_H

#include "Footprint.h"

#include "llvm/TargetParser/RISCVXCrypt.h"

#include <array>
#include <bitset>

namespace xcrypt {

class SBoxUnit {
public:
  explicit SBoxUnit(bool HasCaches) : HasCaches(HasCaches) {}

  /// Adds to \p Touched what the lookup or sync in \p Done reads and writes.
  /// Returns true for a lookup that has to fetch its sector.
  bool execute(const Effects &Done, Footprint &Touched);

private:
  static constexpr unsigned SectorBytes = 32;
  /// Enough for the largest table at any alignment.
  static constexpr unsigned NumSectors = TableEntries * 8 / SectorBytes + 1;

  struct Cache {
    uint64_t Tag = 0;
    std::bitset<NumSectors> Valid;
  };

  bool lookUp(const SBoxLookup &Lookup, Footprint &Touched);

  bool HasCaches;
  std::array<Cache, llvm::RISCVXCrypt::NumSBoxIds> Caches;
};

} // namespace xcrypt

#endif // XCRYPT_TRACE_TIMER_UNITS_SBOXUNIT_H
