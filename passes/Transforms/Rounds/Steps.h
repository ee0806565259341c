//===- Steps.h - What the cipher instructions compute -----------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each of Zkne, Zknd, Zksed and Zvkned puts bytes through a fixed S-box,
// spreads each result over a column of four bytes, and xors the columns. A Step
// is one such function of a whole state, in the form of a Round. Byte N of a
// state is in row N % 4 and column N / 4.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_ROUNDS_STEPS_H
#define XCRYPT_TRANSFORMS_ROUNDS_STEPS_H

#include "XCrypt/Analysis/Round.h"

namespace llvm::xcrypt {

enum class Box { AES, InverseAES, SM4 };

const ByteTable &getEntries(Box B);

/// Whether \p Table is an affine function of \p B's output, in all its entries.
bool isImageOf(Box B, const Entries &Table);

/// MixColumns, of one column.
uint32_t mixColumn(uint32_t Column);

/// A function from states to states, as a table from each byte to each.
struct Step {
  explicit Step(unsigned Bytes)
      : Bytes(Bytes), Tables(size_t(Bytes) * Bytes), AtZero(Bytes) {}

  /// 16, or 4 for one column.
  unsigned Bytes;
  /// What a byte gives to another, less what zero gives. Null for nothing.
  std::vector<const ByteTable *> Tables;
  /// The result for a state of zeros.
  SmallVector<uint8_t, Round::MaxBytes> AtZero;

  /// Which of the ratified instructions' it is, if any.
  enum KindTy { Encrypt, EncryptMix, Decrypt, DecryptMix, SM4Round, SM4Key };
  std::optional<KindTy> Kind;
  Box getBox() const;
  /// How many columns to the right a byte moves for each row that it is down.
  unsigned getShift() const { return getBox() == Box::AES ? 3 : 1; }

  ArrayRef<const ByteTable *> getRow(unsigned To) const {
    return ArrayRef(Tables).slice(size_t(To) * Bytes, Bytes);
  }
  const ByteTable *getTable(unsigned To, unsigned From) const {
    return getRow(To)[From];
  }
  void setTable(unsigned To, unsigned From, const ByteTable *Table) {
    Tables[To * Bytes + From] = Table;
  }
  bool gives(unsigned To, unsigned From, const ByteTable &Table) const {
    const ByteTable *Own = getTable(To, From);
    return Own && *Own == Table;
  }
};

/// The simpler come first.
ArrayRef<Step> getRatifiedSteps();

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_ROUNDS_STEPS_H
