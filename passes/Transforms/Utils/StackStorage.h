//===- StackStorage.h - Stack that is held while it is used -----*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A copy of the tables takes kilobytes that the source never asked for. In the
// frame, every call would reserve them, and hold them while it calls others. So
// they are allocated where the copy is made, and freed after its last use.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_UTILS_STACKSTORAGE_H
#define XCRYPT_TRANSFORMS_UTILS_STACKSTORAGE_H

#include "XCrypt/Analysis/Machine.h"

namespace llvm::xcrypt {

/// Serves one function, in which no two reservations overlap.
class StackStorage {
public:
  StackStorage(uint64_t Size, Align Alignment, const Machine &M)
      : Size(Size), Alignment(Alignment), M(M) {}

  Value *reserve(Instruction *Before);
  /// \p Storage is what reserve() returned. No other value stays live.
  void release(Instruction *Before, Value *Storage) const;

private:
  uint64_t Size;
  Align Alignment;
  const Machine &M;
  /// For a function that cannot have a frame pointer.
  AllocaInst *InFrame = nullptr;
};

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_UTILS_STACKSTORAGE_H
