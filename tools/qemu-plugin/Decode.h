//===- Decode.h - Instruction words -----------------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_EXEC_DECODE_H
#define XCRYPT_EXEC_DECODE_H

#include <cstdint>
#include <initializer_list>
#include <optional>

namespace xcrypt {

/// The bits of \p Word at \p Positions, least significant first.
constexpr unsigned gather(uint32_t Word,
                          std::initializer_list<unsigned> Positions) {
  unsigned Value = 0, Index = 0;
  for (unsigned Position : Positions)
    Value |= (Word >> Position & 1) << Index++;
  return Value;
}

// Defines Opcode, and Instruction with a member for each operand name. The
// operands that an instruction lacks are zero.
#include "Fields.inc"

/// The part of a vector register that the vector forms use.
constexpr unsigned VectorBytes = 16;

/// Nothing for a reserved encoding, or one of another extension.
std::optional<Instruction> decode(uint32_t Word, unsigned XLen);

} // namespace xcrypt

#endif // XCRYPT_EXEC_DECODE_H
