//===- ChipLowering.h - Rounds in the on-chip tables ------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The tables hold whatever they are filled with, so the steps of such a
// lowering are the function's own rounds. This class finds the steps and keeps
// the tables. A subclass says which reads make a step, and emits them.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_ROUNDS_CHIPLOWERING_H
#define XCRYPT_TRANSFORMS_ROUNDS_CHIPLOWERING_H

#include "XCrypt/Transforms/Rounds/Lowering.h"

namespace llvm::xcrypt {

class ChipLowering : public Lowering {
public:
  unsigned getStateBytes() const override { return StateBytes; }
  SmallVector<const Step *, 6> getSteps() const override;
  StringRef getMnemonic(const Step &S) const override {
    return getCover(S).Mnemonic;
  }
  const ChipTables *getTables() const override { return &Tables; }

protected:
  /// The low Size bytes of Table[byte From] go to the bytes from To on.
  struct Read {
    unsigned From, To, Size, Table;
  };

  /// A step, and the reads that make it.
  struct Cover {
    Step S;
    SmallVector<Read, 16> Reads = {};
    StringRef Mnemonic = {};
  };

  explicit ChipLowering(unsigned StateBytes) : StateBytes(StateBytes) {}

  /// Covers each of \p Wanted by the first of \p Ways that can. One that fails
  /// need not undo what it did.
  void coverSteps(ArrayRef<Step> Wanted,
                  ArrayRef<function_ref<bool(Cover &)>> Ways);
  const Cover &getCover(const Step &S) const {
    return *find_if(Covers, [&](const Cover &C) { return &C.S == &S; });
  }

  /// What byte \p From gives to the \p Size bytes from \p To on.
  static Entries getImage(const Step &S, unsigned From, unsigned To,
                          unsigned Size);
  /// The table of a step that puts each byte through the same one, and adds
  /// none.
  static const ByteTable *getOnlyTable(const Step &S);

  /// The first of adjacent tables that hold \p Images, or are now made to.
  std::optional<unsigned> place(ArrayRef<Entries> Images);

  /// Calls a table intrinsic on integers.
  static Value *callRead(Recipe &R, Intrinsic::ID ID,
                         SmallVector<Value *, 5> Operands,
                         ArrayRef<unsigned> Immediates);

  ChipTables Tables;

private:
  SmallVector<uint8_t, Round::MaxBytes> evaluateAtZero(const Cover &C) const;
  void foldConstants();

  unsigned StateBytes;
  std::deque<Cover> Covers;
};

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_ROUNDS_CHIPLOWERING_H
