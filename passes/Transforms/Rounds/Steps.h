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

/// A quick guess at whether \p Bytes hold such a table, at any offset and
/// stride. One wrong entry does not change the answer.
bool mayHoldImageOf(Box B, ArrayRef<uint8_t> Bytes);

/// MixColumns, of one column.
uint32_t mixColumn(uint32_t Column);

struct Step {
  enum KindTy { Encrypt, EncryptMix, Decrypt, DecryptMix, SM4Round, SM4Key };

  KindTy Kind;
  Box Through;
  /// 16, or 4 for one column.
  unsigned Bytes;
  /// How many columns to the right a byte moves for each row that it is down.
  unsigned Shift;
  /// What a byte gives to the row that is N below it, less what zero gives.
  std::array<std::optional<ByteTable>, 4> Spread = {};
  /// Each column of the result, when the state is zero.
  uint32_t AtZero = 0;

  /// What byte \p From gives to byte \p To. Null for nothing.
  const ByteTable *getTable(unsigned To, unsigned From) const {
    const std::optional<ByteTable> &Table = Spread[(To - From) % 4];
    bool Reaches = (From / 4 + Shift * (From % 4)) % (Bytes / 4) == To / 4;
    return Reaches && Table ? &*Table : nullptr;
  }
  bool gives(unsigned To, unsigned From, const ByteTable &Table) const {
    const ByteTable *Own = getTable(To, From);
    return Own && *Own == Table;
  }
};

/// The simpler come first.
ArrayRef<Step> getSteps();

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_ROUNDS_STEPS_H
