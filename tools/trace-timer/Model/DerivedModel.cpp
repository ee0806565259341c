//===- DerivedModel.cpp - A model with other parameters -------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Model/DerivedModel.h"

#include "MCTargetDesc/RISCVMCTargetDesc.h"

using namespace llvm;
using namespace xcrypt;

/// MCA keeps the units of one kind in a 64-bit mask.
static constexpr unsigned MaxUnits = 63;
static constexpr std::array<uint64_t, MAX_SUBTARGET_WORDS> NoFeatures = {};

DerivedModel::DerivedModel(const Decoder &MC, BuiltinModel Base,
                           const CoreSpec &Spec)
    : MC(MC), Base(std::move(Base)), Spec(Spec), Model(createModel()),
      Processor{"derived", NoFeatures, NoFeatures, &Model},
      STI(Triple(), Processor.Key, Processor.Key, "", {}, Processor,
          Uses.data(), Latencies.data(), nullptr, nullptr, nullptr, nullptr),
      Chooser(STI, MC.getInstrInfo()),
      // Of real instructions, LLVM marks only c.jal and c.jalr as calls, and
      // those arrive expanded: a call costs what the model says of jal.
      Builder(STI, MC.getInstrInfo(), MC.getRegisterInfo(), nullptr, Chooser,
              /*CallLatency=*/1) {}

MCSchedModel DerivedModel::createModel() {
  MCSchedModel Result = MCSchedModel::Default;
  Result.IssueWidth = Spec.get("issue_width");
  Result.MicroOpBufferSize = Spec.get("window");

  Units.push_back({"", 0, 0, 0, nullptr});
  auto AddUnit = [&](StringRef Name, unsigned Count) {
    if (!Count || Count > MaxUnits)
      return;
    UnitIDs[Name] = Units.size();
    Units.push_back({"", Count, 0, Result.isOutOfOrder() ? -1 : 0, nullptr});
  };
  for (StringRef Unit : Base.getUnits())
    AddUnit(Unit, Spec.get(BuiltinModel::getUnitKey(Unit)));
  if (Result.isOutOfOrder())
    AddUnit(IssueUnit, Result.IssueWidth);

  Result.ProcResourceTable = Units.data();
  Result.NumProcResourceKinds = Units.size();
  Result.SchedClassTable = Classes.data();
  Result.NumSchedClasses = Classes.size();
  return Result;
}

unsigned DerivedModel::getClass(const InstTiming &Timing) {
  // Class 0 means that there is none.
  auto [Entry, IsNew] = ClassIDs.try_emplace(
      {Timing.Unit, Timing.Latency, Timing.Busy}, ClassIDs.size() + 1);
  unsigned ID = Entry->second;
  if (!IsNew)
    return ID;

  MCSchedClassDesc &Class = Classes.at(ID);
  Class.NumMicroOps = 1;
  Class.RetireOOO = true;
  Class.WriteLatencyIdx = ID;
  Class.NumWriteLatencyEntries = 1;
  Latencies[ID].Cycles = Timing.Latency;
  Class.WriteProcResIdx = 2 * ID;
  auto Use = [&](StringRef Unit, uint16_t Cycles) {
    if (uint16_t UnitID = UnitIDs.lookup(Unit))
      Uses[Class.WriteProcResIdx + Class.NumWriteProcResEntries++] = {
          UnitID, Cycles, 0};
  };
  Use(Timing.Unit, Timing.Busy);
  Use(IssueUnit, 1);
  return ID;
}

/// The disassembler gives a register pair as its even register.
static MCInst withWholePairs(MCInst Inst, const Decoder &MC) {
  const MCRegisterInfo &MRI = MC.getRegisterInfo();
  const MCInstrDesc &Desc = MC.getInstrInfo().get(Inst.getOpcode());
  for (auto [Operand, Info] : zip(Inst, Desc.operands()))
    if (Info.RegClass == RISCV::GPRPairRegClassID &&
        Operand.getReg() != RISCV::X0)
      Operand.setReg(MRI.getMatchingSuperReg(Operand.getReg(),
                                             RISCV::sub_gpr_even,
                                             &MRI.getRegClass(Info.RegClass)));
  return Inst;
}

Expected<std::unique_ptr<mca::Instruction>>
DerivedModel::build(const MCInst &Inst, unsigned Delay) {
  std::optional<InstTiming> Timing = Base.getTiming(Inst, Spec);
  if (!Timing)
    return createStringError(Spec.Base + " has no model for '" +
                             MC.print(Inst) + "'");
  Timing->Latency += Delay;
  Chooser.Chosen = getClass(*Timing);
  return Builder.createInstruction(withWholePairs(Inst, MC), {});
}
