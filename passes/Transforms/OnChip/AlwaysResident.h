//===- AlwaysResident.h - Regions with no fallback --------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In constant-time mode a region has no second version. A miss always fills,
// tables that the program owns or still needs are saved and restored, and
// writable ones are read on every entry and wiped on every exit.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_ONCHIP_ALWAYSRESIDENT_H
#define XCRYPT_TRANSFORMS_ONCHIP_ALWAYSRESIDENT_H

#include "XCrypt/Transforms/OnChip/ChipState.h"
#include "XCrypt/Transforms/OnChip/TableHold.h"
#include "XCrypt/Transforms/Utils/StackStorage.h"
#include "XCrypt/Transforms/Utils/Versioning.h"

namespace llvm::xcrypt {

/// \p TagsToKeep is set if the tables have to be kept even though they may not
/// be owned.
void keepAlwaysResident(VersionedRegion &Body, const ChipState &State,
                        StackStorage &Stack,
                        std::optional<ArrayRef<TagOperands>> TagsToKeep,
                        const Machine &M);

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_ONCHIP_ALWAYSRESIDENT_H
