//===- Forwarding.h - Handing a call on to a copy ---------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A function pays on entry for the registers and stack of all its paths. A call
// that has had no effect yet can instead start again in a copy that has the
// costly path.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_UTILS_FORWARDING_H
#define XCRYPT_TRANSFORMS_UTILS_FORWARDING_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class CallInst;
class Function;
} // namespace llvm

namespace llvm::xcrypt {

bool canForwardCalls(const Function &F);

Function &cloneForForwarding(Function &F, StringRef Suffix);

/// Adds to \p F a block that returns what \p To makes of its arguments.
CallInst *addForwardingCall(Function &F, Function &To, StringRef Name);

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_UTILS_FORWARDING_H
