//===- Form.h - What an opcode does -----------------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the profiler knows of an instruction from its encoding alone.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRACE_PROFILER_FORM_H
#define XCRYPT_TRACE_PROFILER_FORM_H

#include "Decoder.h"

namespace xcrypt {

/// The classes of the operation mix.
enum class Operation : uint8_t {
  Lookup,
  Arithmetic,
  Logic,
  Shift,
  Rotate,
  VariableRotate,
  Multiply,
  BinaryMultiply,
  Permutation,
  Cipher,
  Memory,
  Control,
  Other
};

llvm::StringRef getName(Operation Class);

/// What an instruction does with its operands A and B.
enum class Action : uint8_t {
  Constant,
  Add,
  Subtract,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
  ShiftRightSigned,
  Multiply,
  /// Moves bits of A.
  Gather,
  /// A is the address, or the table's; B is the value stored, or the index.
  Load,
  Store,
  SBox,
  /// A holds the indices.
  OnChip,
  /// Anything else.
  Opaque
};

struct Form {
  Action Does = Action::Opaque;
  /// The class that the opcode suggests. Roles.h may find a better one.
  Operation Class = Operation::Other;
  /// Integer registers; 0 also stands for none.
  unsigned Rd = 0, Sources[2] = {};
  /// B, in place of a register.
  std::optional<uint64_t> Immediate;
  /// Whether it works on 32 bits and sign-extends the result.
  bool IsWord = false;
  /// Zba's treatment of A: it is zero-extended from 32 bits, and then shifted.
  bool ExtendsA = false;
  unsigned ScaleOfA = 0;
  /// The bits that can be set in the result.
  uint64_t ResultBits = UINT64_MAX;
  /// The bytes in an entry, for a lookup on chip.
  unsigned EntrySize = 0;

  bool isShift() const {
    return Does >= Action::ShiftLeft && Does <= Action::ShiftRightSigned;
  }
};

Form getForm(const llvm::MCInst &Inst, const Decoder &MC);

} // namespace xcrypt

#endif // XCRYPT_TRACE_PROFILER_FORM_H
