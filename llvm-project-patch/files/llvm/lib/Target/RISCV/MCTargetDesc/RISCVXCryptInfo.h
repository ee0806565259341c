//===- RISCVXCryptInfo.h - XCrypt operands ----------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Which operands of an XCrypt instruction are valid, which bits of its sources
// it reads, and how its result is extended.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_RISCV_MCTARGETDESC_RISCVXCRYPTINFO_H
#define LLVM_LIB_TARGET_RISCV_MCTARGETDESC_RISCVXCRYPTINFO_H

#include "llvm/TargetParser/RISCVXCrypt.h"
#include <optional>
#include <string>

namespace llvm {
class MCInst;

namespace RISCVXCrypt {

/// The form of an XCrypt opcode; nothing for any other.
std::optional<Form> getForm(unsigned Opcode);

struct BadOperand {
  unsigned Index;
  std::string Message;
};

/// The first of \p Imms that is out of range.
std::optional<BadOperand> verify(Form F, ArrayRef<int64_t> Imms, unsigned XLen);

/// The first operand that makes \p Inst a reserved XCrypt encoding.
std::optional<BadOperand> verify(const MCInst &Inst, unsigned XLen);

/// The bits of rs1 (\p Source 0) or rs2 (1) on which the instruction depends.
uint64_t getUsedBits(unsigned Opcode, unsigned Source, ArrayRef<int64_t> Imms,
                     unsigned XLen);

/// The result is the extension of its low \c Bits bits.
struct ResultWidth {
  unsigned Bits;
  bool IsSigned = false;
};

ResultWidth getResultWidth(unsigned Opcode, ArrayRef<int64_t> Imms,
                           unsigned XLen);

} // namespace RISCVXCrypt
} // namespace llvm

#endif // LLVM_LIB_TARGET_RISCV_MCTARGETDESC_RISCVXCRYPTINFO_H
