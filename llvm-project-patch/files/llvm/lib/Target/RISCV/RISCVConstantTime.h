//===- RISCVConstantTime.h - The back end's constant-time mode --*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The idiom passes cure what can be seen in IR. The rest of the mode is here.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_RISCV_RISCVCONSTANTTIME_H
#define LLVM_LIB_TARGET_RISCV_RISCVCONSTANTTIME_H

namespace llvm {

class FunctionPass;
class MachineInstr;
class PassRegistry;

/// In constant-time mode, replaces an integer select pseudo by a mask, and
/// returns true.
bool emitRISCVBranchlessSelect(MachineInstr &MI);

/// Has to run after every pass that adds or changes an instruction.
FunctionPass *createRISCVConstantTimeCheckPass();
void initializeRISCVConstantTimeCheckPass(PassRegistry &);

} // namespace llvm

#endif // LLVM_LIB_TARGET_RISCV_RISCVCONSTANTTIME_H
