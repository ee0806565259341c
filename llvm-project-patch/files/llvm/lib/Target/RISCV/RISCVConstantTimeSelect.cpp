//===- RISCVConstantTimeSelect.cpp - A select without a branch ------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Without Zicond every integer select ends as one pseudo, whether the source
// had it or legalisation made it for a wide shift, a comparison or a minimum.
// No combine follows its expansion, so this mask cannot become a branch again:
//
//   mask = -(lhs < rhs);   result = other ^ ((chosen ^ other) & mask);
//
//===----------------------------------------------------------------------===//

#include "RISCVConstantTime.h"
#include "RISCVSubtarget.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"

using namespace llvm;

bool llvm::emitRISCVBranchlessSelect(MachineInstr &MI) {
  MachineFunction &MF = *MI.getMF();
  const auto &ST = MF.getSubtarget<RISCVSubtarget>();
  // Some vendors' conditions test a bit. The check reports their branches.
  if (!ST.cryptoConstantTime() ||
      !is_contained(
          {RISCV::Select_GPR_Using_CC_GPR, RISCV::Select_GPR_Using_CC_SImm5_CV},
          MI.getOpcode()))
    return false;

  auto Emit = [&](unsigned Opcode, Register First, MachineOperand Second) {
    Register Result =
        MF.getRegInfo().createVirtualRegister(&RISCV::GPRRegClass);
    BuildMI(*MI.getParent(), MI, MI.getDebugLoc(),
            ST.getInstrInfo()->get(Opcode), Result)
        .addReg(First)
        .add(Second);
    return Result;
  };
  auto Use = [](Register R) { return MachineOperand::CreateReg(R, false); };

  Register LHS = MI.getOperand(1).getReg();
  Register RHS = MI.getOperand(2).isReg()
                     ? MI.getOperand(2).getReg()
                     : Emit(RISCV::ADDI, RISCV::X0, MI.getOperand(2));
  auto CC = RISCVCC::CondCode(MI.getOperand(3).getImm());
  Register Chosen = MI.getOperand(4).getReg(),
           Other = MI.getOperand(5).getReg();
  if (is_contained({RISCVCC::COND_EQ, RISCVCC::COND_GE, RISCVCC::COND_GEU},
                   CC)) {
    CC = RISCVCC::getInverseBranchCondition(CC);
    std::swap(Chosen, Other);
  }

  Register Holds;
  if (CC == RISCVCC::COND_NE)
    Holds = Emit(RISCV::SLTU, RISCV::X0, Use(Emit(RISCV::XOR, LHS, Use(RHS))));
  else
    Holds =
        Emit(CC == RISCVCC::COND_LT ? RISCV::SLT : RISCV::SLTU, LHS, Use(RHS));
  Register Mask = Emit(RISCV::SUB, RISCV::X0, Use(Holds));
  Register Change =
      Emit(RISCV::AND, Emit(RISCV::XOR, Chosen, Use(Other)), Use(Mask));
  BuildMI(*MI.getParent(), MI, MI.getDebugLoc(),
          ST.getInstrInfo()->get(RISCV::XOR), MI.getOperand(0).getReg())
      .addReg(Other)
      .addReg(Change);
  MI.eraseFromParent();
  return true;
}
