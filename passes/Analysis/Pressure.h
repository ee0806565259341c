//===- Pressure.h - How many registers code needs ---------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Counts the values that are live at once, in the order of the IR. The
// scheduler may do better or worse than that.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_PRESSURE_H
#define XCRYPT_ANALYSIS_PRESSURE_H

#include "XCrypt/Analysis/Machine.h"

namespace llvm::xcrypt {

/// Those that the allocator has: all but zero, sp, gp and tp, and all but v0.
constexpr unsigned NumScalarRegisters = 28, NumVectorRegisters = 31;

/// The most registers of one kind that \p Code needs, which runs in that order.
/// If it \p Repeats, what it takes from outside stays live throughout, and so
/// do its constants. Values that \p IsElsewhere accepts take none.
unsigned getPressure(ArrayRef<const Instruction *> Code, bool Repeats,
                     bool OfVectors, const Machine &M,
                     function_ref<bool(const Value *)> IsElsewhere);

} // namespace llvm::xcrypt

#endif // XCRYPT_ANALYSIS_PRESSURE_H
