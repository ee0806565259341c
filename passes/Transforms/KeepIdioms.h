//===- KeepIdioms.h - Passes that would hide an idiom -----------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Two of the optimiser's passes turn an idiom into something that is worse than
// what the idiom passes make of it, and that those could no longer read.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_KEEPIDIOMS_H
#define XCRYPT_TRANSFORMS_KEEPIDIOMS_H

#include <functional>

namespace llvm {
class Function;
class PassInstrumentationCallbacks;

namespace xcrypt {

using FunctionTest = std::function<bool(const Function &)>;

/// LoopIdiomRecognize would make a table of a CRC's loop over bits. Two
/// carry-less products are better.
void keepRemainderLoops(PassInstrumentationCallbacks &PIC, FunctionTest Where);

/// The SLP vectoriser would make gathers of a round's lookups.
void keepScalarLookups(PassInstrumentationCallbacks &PIC, FunctionTest Where);

} // namespace xcrypt
} // namespace llvm

#endif // XCRYPT_TRANSFORMS_KEEPIDIOMS_H
