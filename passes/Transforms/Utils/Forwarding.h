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
#include <optional>

namespace llvm {
class CallInst;
class Function;
class Instruction;
} // namespace llvm

namespace llvm::xcrypt {

/// Marks a function that holds a fallback, which is seldom run, and which a
/// later run of a pass must leave alone.
constexpr char FallbackAttribute[] = "xcrypt-fallback";

bool canForwardCalls(const Function &F);

/// How many instructions a call that starts again just before \p At would
/// repeat. Nothing if it may have had an effect by then.
std::optional<unsigned> countRepeated(const Instruction &At);

Function &cloneForForwarding(Function &F, StringRef Suffix);

/// Adds to \p F a block that returns what \p To makes of its arguments.
CallInst *addForwardingCall(Function &F, Function &To, StringRef Name);

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_UTILS_FORWARDING_H
