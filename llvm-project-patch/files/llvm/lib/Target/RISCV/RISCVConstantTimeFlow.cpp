//===- RISCVConstantTimeFlow.cpp - Where a register's value came from -----===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A result is taken to depend on all its instruction's operands, so no opcode
// has to be known to be safe.
//
//===----------------------------------------------------------------------===//

#include "RISCVConstantTimeFlow.h"
#include "MCTargetDesc/RISCVMCTargetDesc.h"
#include "XCrypt/Analysis/DataSources.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

/// A spill slot, or a variable that only the optimiser's absence left in
/// memory.
std::optional<RISCVValueFlow::Location>
RISCVValueFlow::getSlot(const MachineMemOperand &Access) {
  const auto *Spill =
      dyn_cast_or_null<FixedStackPseudoSourceValue>(Access.getPseudoValue());
  const AllocaInst *Variable =
      Spill ? MF.getFrameInfo().getObjectAllocation(Spill->getFrameIndex())
            : dyn_cast_or_null<AllocaInst>(Access.getValue());
  if (!Spill && !Variable)
    return std::nullopt;
  auto [It, IsNew] =
      Slots.try_emplace(Variable ? static_cast<const void *>(Variable) : Spill);
  if (IsNew && (Variable ? isAllocaPromotable(Variable)
                         : MF.getFrameInfo().isSpillSlotObjectIndex(
                               Spill->getFrameIndex())))
    It->second = TRI.getNumRegUnits() + Slots.size();
  return It->second;
}

static bool fillsSlot(const MachineMemOperand &Store,
                      const MachineFunction &MF) {
  LocationSize Size = Store.getSize();
  if (!Size.hasValue() || Size.isScalable())
    return false;
  if (const auto *Variable = dyn_cast_or_null<AllocaInst>(Store.getValue()))
    return Variable->getAllocationSize(MF.getDataLayout()) == Size.getValue();
  int Slot = cast<FixedStackPseudoSourceValue>(Store.getPseudoValue())
                 ->getFrameIndex();
  return MF.getFrameInfo().getStackID(Slot) == TargetStackID::Default &&
         Size == MF.getFrameInfo().getObjectSize(Slot);
}

/// Of the inline assembly that is checked, only cx_public changes anything.
static bool isTransparent(const MachineInstr &MI) {
  return MI.isDebugInstr() || MI.isBundle() ||
         (MI.isInlineAsm() &&
          StringRef(MI.getOperand(0).getSymbolName()) != xcrypt::PublicMarker);
}

void RISCVValueFlow::addDefinitions(const MachineInstr &MI, unsigned Position) {
  auto Add = [&](Location Where, bool IsPartial) {
    Definitions[{MI.getParent(), Where}].push_back({Position, &MI, IsPartial});
  };
  // A call is said to define the stack pointer, which it gives back.
  for (const MachineOperand &Def : MI.all_defs())
    if (Def.getReg() != RISCV::X0 &&
        !(MI.isCall() && Def.getReg() == RISCV::X2))
      for (MCRegUnit Unit : TRI.regunits(Def.getReg()))
        Add(Location(Unit), /*IsPartial=*/false);

  if (!MI.mayStore() || MI.isCall())
    return;
  // An instruction with side effects is not a spill.
  if (MI.memoperands_empty() && !MI.hasUnmodeledSideEffects() &&
      !MI.getFlag(MachineInstr::FrameSetup))
    UnknownStores.push_back(&MI);
  for (const MachineMemOperand *Store : MI.memoperands())
    if (std::optional<Location> Slot = getSlot(*Store))
      Add(*Slot, !MI.hasOneMemOperand() || !fillsSlot(*Store, MF));
}

RISCVValueFlow::RISCVValueFlow(const MachineFunction &MF)
    : MF(MF), TRI(*MF.getSubtarget().getRegisterInfo()) {
  for (const MachineBasicBlock &MBB : MF) {
    for (const MachineInstr &MI : MBB.instrs()) {
      unsigned Position = Positions.size();
      Positions[&MI] = Position;
      if (!isTransparent(MI))
        addDefinitions(MI, Position);
    }
  }
}

void RISCVValueFlow::ask(const MachineInstr &User, Location Where) {
  Worklist.push_back({User.getParent(), Positions.lookup(&User), Where});
}

void RISCVValueFlow::askRegister(const MachineInstr &User, MCRegister Reg) {
  if (Reg && Reg != RISCV::X0)
    for (MCRegUnit Unit : TRI.regunits(Reg))
      ask(User, Location(Unit));
}

void RISCVValueFlow::askOperands(const MachineInstr &MI, Location Defined,
                                 const Visitor &V) {
  // These are two moves in one.
  if (is_contained({RISCV::CM_MVSA01, RISCV::CM_MVA01S}, MI.getOpcode())) {
    bool ToSaved = MI.getOpcode() == RISCV::CM_MVSA01;
    for (unsigned I : {0, 1}) {
      MCRegister Saved = MI.getOperand(I).getReg(), Argument = RISCV::X10 + I;
      if (TRI.hasRegUnit(ToSaved ? Saved : Argument, MCRegUnit(Defined)))
        askRegister(MI, ToSaved ? Argument : Saved);
    }
    return;
  }

  // A vendor's load or store may also step its address, which is its last
  // result. Only the step follows the address among its operands.
  if (unsigned Last = MI.getNumExplicitDefs() - 1;
      MI.getNumExplicitDefs() == 1u + MI.mayLoad() && MI.mayLoadOrStore() &&
      MI.getOperand(Last).isTied() && Defined < TRI.getNumRegUnits() &&
      TRI.hasRegUnit(MI.getOperand(Last).getReg(), MCRegUnit(Defined))) {
    for (const MachineOperand &Use : MI.all_uses())
      if (Use.getOperandNo() >= MI.findTiedOperandIdx(Last))
        askRegister(MI, Use.getReg());
    return;
  }

  if (MI.mayLoad() && !MI.memoperands_empty() &&
      all_of(MI.memoperands(), [&](auto *Load) { return getSlot(*Load); })) {
    for (const MachineMemOperand *Load : MI.memoperands())
      ask(MI, *getSlot(*Load));
    for (const MachineInstr *Store : std::exchange(UnknownStores, {}))
      for (const MachineOperand &Use : Store->all_uses())
        askRegister(*Store, Use.getReg());
    return;
  }

  bool IsStore = Defined >= TRI.getNumRegUnits();
  if (IsStore || V.OnDefinition(MI))
    for (const MachineOperand &Use : MI.all_uses())
      if (!Use.isUndef())
        askRegister(MI, Use.getReg());
}

void RISCVValueFlow::answer(const Query &Q, const Visitor &V) {
  auto It = Definitions.find({Q.MBB, Q.Where});
  ArrayRef<Definition> Earlier;
  if (It != Definitions.end())
    Earlier = ArrayRef(It->second.begin(),
                       partition_point(It->second, [&](const Definition &D) {
                         return D.Position < Q.Before;
                       }));
  for (const Definition &D : reverse(Earlier)) {
    if (!Visited.insert({D.MI, Q.Where}).second)
      return;
    askOperands(*D.MI, Q.Where, V);
    if (!D.IsPartial)
      return;
  }

  if (!Visited.insert({Q.MBB, Q.Where}).second)
    return;
  bool IsRegister = Q.Where < TRI.getNumRegUnits();
  if (Q.MBB->isEntryBlock() && IsRegister)
    V.OnEntry(MCRegUnit(Q.Where));
  // The unwinder sets these to an exception and its type.
  if (Q.MBB->isEHPad() && IsRegister &&
      (TRI.hasRegUnit(RISCV::X10, MCRegUnit(Q.Where)) ||
       TRI.hasRegUnit(RISCV::X11, MCRegUnit(Q.Where))))
    return;
  for (const MachineBasicBlock *From : Q.MBB->predecessors())
    Worklist.push_back({From, UINT_MAX, Q.Where});
}

void RISCVValueFlow::trace(const MachineInstr &User, MCRegister Reg,
                           const Visitor &V) {
  askRegister(User, Reg);
  while (!Worklist.empty())
    answer(Worklist.pop_back_val(), V);
}
