//===- RISCVConstantTimeSources.cpp - Machine code's sources of data ------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Arguments are found by the calling convention, loads by the address in their
// memory operands, and calls by their callee and line.
//
//===----------------------------------------------------------------------===//

#include "RISCVConstantTimeSources.h"
#include "RISCVCallingConv.h"
#include "RISCVSubtarget.h"
#include "XCrypt/Analysis/DataSources.h"
#include "llvm/CodeGen/Analysis.h"
#include "llvm/CodeGen/CallingConvLower.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::xcrypt;

/// Repeats what SelectionDAGISel::LowerArguments and LowerFormalArguments did.
void RISCVDataSources::locateArguments() {
  const Function &F = MF.getFunction();
  const auto &ST = MF.getSubtarget<RISCVSubtarget>();
  const RISCVTargetLowering &TLI = *ST.getTargetLowering();
  const DataLayout &DL = F.getDataLayout();
  LLVMContext &Context = F.getContext();
  CallingConv::ID CC = F.getCallingConv();

  SmallVector<CCValAssign> Places;
  CCState State(CC, F.isVarArg(), const_cast<MachineFunction &>(MF), Places,
                Context);
  SmallVector<const Argument *> Owners;
  auto Assign = [&](const Argument *Owner, Type *Ty, MVT VT,
                    ISD::ArgFlagsTy Flags) {
    (CC == CallingConv::Fast ? CC_RISCV_FastCC : CC_RISCV)(
        Owners.size(), VT, VT, CCValAssign::Full, Flags, State, /*IsRet=*/false,
        Ty);
    Owners.push_back(Owner);
  };

  // A result that does not fit in registers takes a hidden pointer.
  SmallVector<ISD::OutputArg> Results;
  GetReturnInfo(CC, F.getReturnType(), F.getAttributes(), Results, TLI, DL);
  if (!static_cast<const TargetLowering &>(TLI).CanLowerReturn(
          CC, const_cast<MachineFunction &>(MF), F.isVarArg(), Results, Context,
          F.getReturnType()))
    Assign(nullptr, nullptr, ST.getXLenVT(), {});

  for (const Argument &Arg : F.args()) {
    SmallVector<EVT> Members;
    ComputeValueVTs(TLI, DL, Arg.getType(), Members);
    for (EVT VT : Members) {
      unsigned Parts = TLI.getNumRegistersForCallingConv(Context, CC, VT);
      for (unsigned Part = 0; Part != Parts; ++Part) {
        ISD::ArgFlagsTy Flags;
        Flags.setOrigAlign(Part ? Align(1)
                                : TLI.getABIAlignmentForCallingConv(
                                      VT.getTypeForEVT(Context), DL));
        if (Parts > 1 && Part == 0)
          Flags.setSplit();
        else if (Parts > 1 && Part == Parts - 1)
          Flags.setSplitEnd();
        Assign(&Arg, Arg.getType(),
               TLI.getRegisterTypeForCallingConv(Context, CC, VT), Flags);
      }
    }
  }

  for (const CCValAssign &Place : Places) {
    // An indirect argument is the address of a copy.
    const Argument *Owner = Place.getLocInfo() == CCValAssign::Indirect
                                ? nullptr
                                : Owners[Place.getValNo()];
    if (Place.isMemLoc())
      OnStack[Place.getLocMemOffset()] = Owner;
    else
      for (MCRegUnit Unit : ST.getRegisterInfo()->regunits(Place.getLocReg()))
        InRegister[Unit] = Owner;
  }
}

RISCVDataSources::RISCVDataSources(const MachineFunction &MF) : MF(MF) {
  locateArguments();
  for (const Instruction &I : instructions(MF.getFunction())) {
    if (const auto *Load = dyn_cast<LoadInst>(&I))
      LoadsByAddress[Load->getPointerOperand()].push_back(Load);
    const auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || isa<IntrinsicInst>(Call) || Call->isInlineAsm())
      continue;
    const auto *Callee = dyn_cast<GlobalValue>(Call->getCalledOperand());
    if (const DILocation *Where = Call->getDebugLoc())
      Calls[{Callee, Where}].push_back(Call);
    Calls[{Callee, nullptr}].push_back(Call);
  }
}

static void addIfData(const Value *V, RISCVDataSources::Origins &Found) {
  if (V && isDataSource(*V))
    Found.push_back(V);
}

RISCVDataSources::Origins RISCVDataSources::ofEntry(MCRegUnit Unit) const {
  Origins Found;
  addIfData(InRegister.lookup(Unit), Found);
  // A va_arg may be read straight from its register.
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  if (MF.getFunction().isVarArg() && !InRegister.contains(Unit) &&
      any_of(
          RISCV::getArgGPRs(MF.getSubtarget<RISCVSubtarget>().getTargetABI()),
          [&](MCPhysReg Reg) { return TRI.hasRegUnit(Reg, Unit); }))
    Found.push_back(nullptr);
  return Found;
}

void RISCVDataSources::addOrigins(const MachineMemOperand &Load,
                                  Origins &Found) const {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  if (const PseudoSourceValue *Area = Load.getPseudoValue()) {
    if (Area->isGOT() || Area->isConstantPool() || Area->isJumpTable())
      return;
    const auto *Slot = dyn_cast<FixedStackPseudoSourceValue>(Area);
    if (Slot && Frame.hasStackProtectorIndex() &&
        Slot->getFrameIndex() == Frame.getStackProtectorIndex())
      return;
    auto It = Slot && Frame.isFixedObjectIndex(Slot->getFrameIndex())
                  ? OnStack.find(Frame.getObjectOffset(Slot->getFrameIndex()))
                  : OnStack.end();
    if (It == OnStack.end())
      return Found.push_back(nullptr);
    return addIfData(It->second, Found);
  }

  const Value *Address = Load.getValue();
  if (!Address)
    return Found.push_back(nullptr);
  if (pointsToConstant(Address))
    return;
  // A block copy or a merged load may start at the same address, and read more.
  size_t Matches = 0;
  const DataLayout &DL = MF.getDataLayout();
  auto Covers = [&](Type *Ty) {
    TypeSize Size = DL.getTypeStoreSize(Ty);
    return Load.getSize().hasValue() && !Load.getSize().isScalable() &&
           Load.getOffset() >= 0 &&
           Load.getOffset() + Load.getSize().getValue().getFixedValue() <=
               Size.getKnownMinValue();
  };
  if (auto It = LoadsByAddress.find(Address); It != LoadsByAddress.end())
    for (const LoadInst *Original : It->second)
      if (Covers(Original->getType())) {
        addIfData(Original, Found);
        ++Matches;
      }
  // Instruction selection adds the load of the stack protector's guard.
  if (!Matches && Address->getName() != "__stack_chk_guard")
    Found.push_back(nullptr);
}

RISCVDataSources::Origins
RISCVDataSources::ofLoad(const MachineInstr &Load) const {
  Origins Found;
  if (Load.memoperands_empty())
    Found.push_back(nullptr);
  for (const MachineMemOperand *Access : Load.memoperands())
    addOrigins(*Access, Found);
  return Found;
}

RISCVDataSources::Origins
RISCVDataSources::ofCall(const MachineInstr &Call) const {
  const MachineOperand &Target = Call.getOperand(Call.getNumExplicitDefs());
  const Value *Callee = Target.isGlobal() ? Target.getGlobal() : nullptr;
  auto It = Calls.find({Callee, Call.getDebugLoc()});
  if (It == Calls.end())
    It = Calls.find({Callee, nullptr});
  if (It == Calls.end())
    return {nullptr};
  Origins Found;
  for (const CallBase *Original : It->second)
    addIfData(Original, Found);
  return Found;
}
