//===- RISCVXCryptIdioms.h --------------------------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Connects the cipher idiom passes to the RISC-V code generator and to opt.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_RISCV_RISCVXCRYPTIDIOMS_H
#define LLVM_LIB_TARGET_RISCV_RISCVXCRYPTIDIOMS_H

namespace llvm {

class PassBuilder;
class PassRegistry;
class RISCVTargetMachine;
class TargetPassConfig;

void insertRISCVXCryptIdiomsPass(TargetPassConfig &Config);
void initializeRISCVXCryptIdiomsPass(PassRegistry &);

/// Makes the analyses and passes known by name.
void registerRISCVXCryptPasses(PassBuilder &PB, const RISCVTargetMachine &TM);

} // namespace llvm

#endif // LLVM_LIB_TARGET_RISCV_RISCVXCRYPTIDIOMS_H
