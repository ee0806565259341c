//===- RISCVConstantTimeFlow.h - Where a register's value came from -*- C++
//-*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Follows a value backwards through finished machine code: through registers,
// and through the stack slots that nothing else can reach. Each definition is
// visited once over all queries, so the time is linear, and an origin is found
// for the first query that it reaches.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_RISCV_RISCVCONSTANTTIMEFLOW_H
#define LLVM_LIB_TARGET_RISCV_RISCVCONSTANTTIMEFLOW_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace llvm {

class RISCVValueFlow {
public:
  struct Visitor {
    /// Returns whether the value goes on to come from the operands.
    function_ref<bool(const MachineInstr &)> OnDefinition;
    /// The value is what a register unit held when the function was entered.
    function_ref<void(MCRegUnit)> OnEntry;
  };

  explicit RISCVValueFlow(const MachineFunction &MF);

  /// Visits what \p Reg comes from, as \p User reads it.
  void trace(const MachineInstr &User, MCRegister Reg, const Visitor &V);

private:
  /// A register unit, or above those a stack slot.
  using Location = unsigned;
  struct Definition {
    unsigned Position;
    const MachineInstr *MI;
    /// Some of what was there before may stay.
    bool IsPartial;
  };
  struct Query {
    const MachineBasicBlock *MBB;
    unsigned Before;
    Location Where;
  };

  std::optional<Location> getSlot(const MachineMemOperand &Access);
  void addDefinitions(const MachineInstr &MI, unsigned Position);
  void ask(const MachineInstr &User, Location Where);
  void askRegister(const MachineInstr &User, MCRegister Reg);
  void askOperands(const MachineInstr &MI, Location Defined, const Visitor &V);
  void answer(const Query &Q, const Visitor &V);

  const MachineFunction &MF;
  const TargetRegisterInfo &TRI;
  DenseMap<const void *, std::optional<Location>> Slots;
  DenseMap<const MachineInstr *, unsigned> Positions;
  DenseMap<std::pair<const MachineBasicBlock *, Location>,
           SmallVector<Definition, 2>>
      Definitions;
  /// Stores that no longer say where they go, and so may be to any slot.
  SmallVector<const MachineInstr *, 0> UnknownStores;
  DenseSet<std::pair<const void *, Location>> Visited;
  SmallVector<Query> Worklist;
};

} // namespace llvm

#endif // LLVM_LIB_TARGET_RISCV_RISCVCONSTANTTIMEFLOW_H
