//===- Remarks.h - Saying what became of an idiom ---------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Tools read the keys Idiom and Instruction of a passed remark, and Idiom,
// Reason and Advice of a missed one.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_UTILS_REMARKS_H
#define XCRYPT_TRANSFORMS_UTILS_REMARKS_H

#include "llvm/Analysis/OptimizationRemarkEmitter.h"

namespace llvm::xcrypt {

/// Why code stays as it is, and what its author could do.
struct Refusal {
  std::string Reason;
  StringRef Advice;
};

inline OptimizationRemark remarkSelected(const char *Pass, StringRef Name,
                                         const Instruction *At, StringRef Idiom,
                                         StringRef Mnemonic) {
  return OptimizationRemark(Pass, Name, At)
         << ore::NV("Idiom", Idiom) << " selected as "
         << ore::NV("Instruction", Mnemonic);
}

/// For a rewrite that selects no instruction of its own.
inline OptimizationRemark remarkRewritten(const char *Pass, StringRef Name,
                                          const Instruction *At,
                                          StringRef Idiom,
                                          const Twine &Outcome) {
  return OptimizationRemark(Pass, Name, At)
         << ore::NV("Idiom", Idiom) << (" " + Outcome).str();
}

inline OptimizationRemarkMissed remarkMissed(const char *Pass, StringRef Name,
                                             const Instruction *At,
                                             StringRef Idiom,
                                             const Refusal &Why,
                                             StringRef Outcome = "left alone") {
  return OptimizationRemarkMissed(Pass, Name, At)
         << ore::NV("Idiom", Idiom) << (" " + Outcome + ": ").str()
         << ore::NV("Reason", Why.Reason) << "; "
         << ore::NV("Advice", Why.Advice);
}

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_UTILS_REMARKS_H
