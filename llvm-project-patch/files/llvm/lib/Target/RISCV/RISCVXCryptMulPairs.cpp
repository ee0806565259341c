//===- RISCVXCryptMulPairs.cpp - Keep products whole ----------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A two-result multiplier issues the halves of a product as one operation if
// they are adjacent:
//
//   mul   lo, a, b        clmul  lo, a, b
//   mulhu hi, a, b        clmulh hi, a, b
//
// Neither half depends on the other, so macro fusion would not find them. Only
// the order of independent instructions changes.
//
//===----------------------------------------------------------------------===//

#include "RISCVXCryptMulPairs.h"
#include "MCTargetDesc/RISCVMCTargetDesc.h"
#include "llvm/CodeGen/MacroFusion.h"
#include "llvm/CodeGen/ScheduleDAGInstrs.h"

using namespace llvm;

/// The opcode of the low half of the product that \p Opcode is a half of.
static std::optional<unsigned> getLowHalf(unsigned Opcode) {
  switch (Opcode) {
  case RISCV::MUL:
  case RISCV::MULH:
  case RISCV::MULHU:
  case RISCV::MULHSU:
    return RISCV::MUL;
  case RISCV::CLMUL:
  case RISCV::CLMULH:
    return RISCV::CLMUL;
  default:
    return std::nullopt;
  }
}

/// A cluster edge alone would lose to a stall. So \p First is made to cost
/// nothing, and to be ready as soon as \p Second is placed, bottom up.
static bool join(ScheduleDAGInstrs &DAG, SUnit &First, SUnit &Second) {
  if (!fuseInstructionPair(DAG, First, Second))
    return false;
  for (const SDep &Use : First.Succs) {
    SUnit &User = *Use.getSUnit();
    // Only edges that are there already are known to close no cycle.
    if (&User != &DAG.ExitSU && !User.isPred(&Second))
      continue;
    SDep Later(&Second, SDep::Artificial);
    Later.setLatency(Use.getLatency());
    User.addPred(Later);
  }
  Second.addPred(SDep(&First, SDep::Artificial));

  static const MCSchedClassDesc Free{};
  First.SchedClass = &Free;
  First.hasReservedResource = First.isUnbuffered = false;
  return true;
}

namespace {

struct MultiplyPairs : ScheduleDAGMutation {
  void apply(ScheduleDAGInstrs *DAG) override {
    // The latest half that has no partner, by kind and sources.
    DenseMap<std::tuple<unsigned, unsigned, unsigned>, SUnit *> Single;
    for (SUnit &SU : DAG->SUnits) {
      const MachineInstr &MI = *SU.getInstr();
      std::optional<unsigned> Low = getLowHalf(MI.getOpcode());
      if (!Low)
        continue;
      unsigned A = MI.getOperand(1).getReg(), B = MI.getOperand(2).getReg();
      SUnit *&Other = Single[{*Low, std::min(A, B), std::max(A, B)}];
      bool IsPaired = Other &&
                      (Other->getInstr()->getOpcode() == *Low) !=
                          (MI.getOpcode() == *Low) &&
                      join(*DAG, *Other, SU);
      Other = IsPaired ? nullptr : &SU;
    }
  }
};

} // namespace

std::unique_ptr<ScheduleDAGMutation>
llvm::createRISCVMultiplyPairDAGMutation() {
  return std::make_unique<MultiplyPairs>();
}
