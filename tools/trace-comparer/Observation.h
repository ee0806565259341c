//===- Observation.h - What a run's time depends on -------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What a cache, a branch predictor or a divider could learn from one run of a
// program.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRACE_COMPARER_OBSERVATION_H
#define XCRYPT_TRACE_COMPARER_OBSERVATION_H

#include "Decoder.h"
#include "TraceReader.h"

#include <vector>

namespace xcrypt {

/// One execution of an instruction, or the gap around each traced call.
struct Step {
  /// 0 in a gap.
  uint64_t PC;
  /// A hash of a division's operands, or of the memory addresses that any other
  /// instruction used. On-chip tables have none.
  uint64_t Exposed;
  uint32_t Encoding;
  /// Names the call that it belongs to: one more than the index of the step or
  /// gap that made that call, and so greater in a callee. 0 in a gap.
  uint32_t Frame;
};

/// Starts and ends with a gap.
using Observation = std::vector<Step>;

/// Sets \p Data to a hash of all that the traced calls were passed or loaded.
llvm::Expected<Observation> observe(TraceReader &Reader, Decoder &MC,
                                    uint64_t &Data);

} // namespace xcrypt

#endif // XCRYPT_TRACE_COMPARER_OBSERVATION_H
