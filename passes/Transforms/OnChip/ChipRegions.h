//===- ChipRegions.h - Regions for resident tables --------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Divides a function's lookups among regions that are as large as they can be,
// so that one tag check serves many.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_ONCHIP_CHIPREGIONS_H
#define XCRYPT_TRANSFORMS_ONCHIP_CHIPREGIONS_H

#include "XCrypt/Analysis/Regions.h"
#include "XCrypt/Transforms/OnChip/ChipPlan.h"

namespace llvm {
class Loop;
class SCEV;

namespace xcrypt {

/// Entries further apart are structs with more words than the chip has tables.
/// In constant-time mode, refilling those would be slower than a scan.
constexpr uint64_t MaxChipStride = 32;

struct ChipRegion {
  /// The region starts at the top of the first block or, if that has no lookup,
  /// at its terminator.
  BlockSet Blocks;
  std::vector<Lookup> Lookups;
  /// Set if the region is a loop of variable length. The
  /// plan's gain is then that of one iteration.
  const SCEV *BackedgeTakenCount = nullptr;
  ChipPlan Plan;

  Instruction *getStart() const {
    BasicBlock *Head = Blocks.front();
    return Lookups.front().Load->getParent() == Head ? Head->getFirstNonPHI()
                                                     : Head->getTerminator();
  }
};

/// The regions with their plans, each after those whose values it may use. They
/// hold lookups in constant tables and, in constant-time mode, in any table
/// known to exist.
/// Splits blocks, and keeps the analyses valid.
std::deque<ChipRegion>
findChipRegions(Function &F, FunctionAnalysisManager &FAM, ImageSet &Images);

} // namespace xcrypt
} // namespace llvm

#endif // XCRYPT_TRANSFORMS_ONCHIP_CHIPREGIONS_H
