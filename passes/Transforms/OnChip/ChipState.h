//===- ChipState.h - Filling and emptying the on-chip tables ----*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Code that moves whole tables. It is all inline: a call would cost its caller
// registers even when it is not made, and may not be allowed where this runs.
// Each function splits the block at the instruction that it is given.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_ONCHIP_CHIPSTATE_H
#define XCRYPT_TRANSFORMS_ONCHIP_CHIPSTATE_H

#include "XCrypt/Transforms/OnChip/ChipLayout.h"
#include "XCrypt/Transforms/Utils/Emit.h"

namespace llvm::xcrypt {

/// Marks a function whose rounds have the tables, and the code that runs until
/// they do. Its other lookups would keep those from ever staying in place.
constexpr char OffChipAttribute[] = "xcrypt-off-chip";

class ChipState {
public:
  ChipState(const ChipLayout &Layout, const ImageSet &Images, const Machine &M);

  /// Whether a table is read at run time, and so may hold secrets.
  bool isSecret() const;

  /// About how many cycles a fill takes.
  double getFillCost() const;
  static constexpr double WipeCost = 256;

  /// 0 if the tables are in place, a negative number if the program owns them,
  /// and otherwise the count of misses. Secret tables are never in place.
  Value *emitCheck(Emitter &B) const;

  /// Fills the tables, and tags them unless they are secret.
  void emitFill(Instruction *Before) const;

  /// Goes on to \p Before with the tables in place, or else to \p Other. Fills
  /// them after \p Threshold misses, or at once if \p IsWorthFill, which may be
  /// null, holds.
  void emitCheckOrFill(Instruction *Before, uint64_t Threshold,
                       Value *IsWorthFill, BasicBlock *Other) const;

  /// Copies the one secret table back to where it was read from.
  void emitWriteBack(Instruction *Before) const;

private:
  void emitConstantFill(Instruction *Before) const;
  void emitTableFill(Instruction *Before, unsigned Bits) const;

  const Machine &M;
  /// On-chip tables, with the images from which each is read at run time.
  SmallVector<std::pair<unsigned, const Image *>, 8> Loaded;
  /// The others, and their entries row by row.
  SmallVector<unsigned, 8> Constants;
  std::vector<uint64_t> Rows;
  /// Names the constant tables' contents and places.
  uint64_t Tag;
};

/// Bytes of \p Storage that the functions below need.
uint64_t getChipSize(const Machine &M);
void emitSaveChip(Instruction *Before, Value *Storage, const Machine &M);
/// Leaves the tables owned by the program, and wipes \p Storage.
void emitRestoreChip(Instruction *Before, Value *Storage, const Machine &M);

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_ONCHIP_CHIPSTATE_H
