//===- SBoxUnit.cpp - S-box caches and their syncs ------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Units/SBoxUnit.h"

#include "llvm/Support/MathExtras.h"

using namespace xcrypt;

bool SBoxUnit::execute(const Effects &Done, Footprint &Touched) {
  for (unsigned ID = 0; Done.SyncedIDs >> ID; ++ID) {
    if (!(Done.SyncedIDs >> ID & 1))
      continue;
    Caches[ID].Valid.reset();
    Touched.Writes.push_back({ID * NumSectors, NumSectors, Space::SBoxSectors});
    Touched.WaitsForAllStores = true;
  }
  return Done.Lookup && lookUp(*Done.Lookup, Touched);
}

bool SBoxUnit::lookUp(const SBoxLookup &Lookup, Footprint &Touched) {
  // A misaligned entry may straddle two sectors.
  uint64_t Offset = Lookup.Address - llvm::alignDown(Lookup.Table, SectorBytes);
  unsigned First = Offset / SectorBytes;
  unsigned Last = (Offset + Lookup.Size - 1) / SectorBytes;
  Range Sectors = {Lookup.ID * NumSectors + First, Last - First + 1,
                   Space::SBoxSectors};
  Touched.Reads.push_back(Sectors);
  if (!HasCaches)
    return false;

  Cache &C = Caches[Lookup.ID];
  if (C.Tag != Lookup.Table)
    C = {Lookup.Table, {}};
  if (C.Valid[First] && C.Valid[Last])
    return false;
  C.Valid.set(First).set(Last);
  Touched.Writes.push_back(Sectors);
  return true;
}
