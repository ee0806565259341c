//===- ScratchCopy.h - A function to experiment on --------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A rewrite that must change code before it knows whether it will pay works on
// a copy, so that code which gains nothing stays exactly as it was.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_UTILS_SCRATCHCOPY_H
#define XCRYPT_TRANSFORMS_UTILS_SCRATCHCOPY_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class Function;
} // namespace llvm

namespace llvm::xcrypt {

/// The copy shares the original's debug information, so the module is not valid
/// while it exists.
class ScratchCopy {
public:
  static bool canCopy(const Function &F);

  ScratchCopy(Function &Original, FunctionAnalysisManager &FAM);
  ScratchCopy(const ScratchCopy &) = delete;
  ScratchCopy &operator=(const ScratchCopy &) = delete;
  ~ScratchCopy();

  Function &get() const { return *Copy; }
  Function &getOriginal() const { return Original; }

  /// Moves the copy's instructions into the original, in place of its own.
  void commit();

private:
  Function &Original;
  FunctionAnalysisManager &FAM;
  Function *Copy;
};

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_UTILS_SCRATCHCOPY_H
