//===- RISCVXCryptRegions.h - Print region marks ----------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Under -xcrypt-mark-regions, describes each function in assembly comments.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_RISCV_RISCVXCRYPTREGIONS_H
#define LLVM_LIB_TARGET_RISCV_RISCVXCRYPTREGIONS_H

namespace llvm {

class AsmPrinter;
class MachineBasicBlock;

void emitRISCVXCryptFunctionMark(AsmPrinter &AP);
void emitRISCVXCryptBlockMark(AsmPrinter &AP, const MachineBasicBlock &MBB);

} // namespace llvm

#endif // LLVM_LIB_TARGET_RISCV_RISCVXCRYPTREGIONS_H
