//===- DerivedModel.cpp - A model with other parameters -------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Model/DerivedModel.h"

#include "MCTargetDesc/RISCVMCTargetDesc.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace xcrypt;

/// MCA keeps the units of one kind in a 64-bit mask.
static constexpr unsigned MaxUnits = 63;
static constexpr std::array<uint64_t, MAX_SUBTARGET_WORDS> NoFeatures = {};

DerivedModel::DerivedModel(const Decoder &MC,
                           std::unique_ptr<BaseModel> TheBase,
                           const CoreSpec &Spec)
    : MC(MC), Base(std::move(TheBase)), Spec(Spec), Model(createModel()),
      Processor{"derived", NoFeatures, NoFeatures, &Model},
      STI(Triple(), Processor.Key, Processor.Key, "", {}, {}, Processor,
          Uses.data(), Latencies.data(), Base->getBypasses().data(), nullptr,
          nullptr, nullptr),
      Chooser(STI, MC.getInstrInfo()), Calls(&MC.getInstrInfo()),
      // Of real instructions, LLVM marks only c.jal and c.jalr as calls, and
      // those arrive expanded: a call costs what the model says of jal.
      Builder(STI, MC.getInstrInfo(), MC.getRegisterInfo(), &Calls, Chooser,
              /*CallLatency=*/1) {}

MCSchedModel DerivedModel::createModel() {
  MCSchedModel Result = MCSchedModel::Default;
  Result.IssueWidth = Spec.get("issue_width");
  Result.MicroOpBufferSize = Spec.get("window");

  Units.push_back({"", 0, 0, 0, nullptr});
  for (const Unit &U : Base->getUnits()) {
    unsigned Count = Spec.get(U.Key);
    const unsigned *Choices = nullptr;
    // A choice has no limit if one of its members has none.
    if (!U.Members.empty() &&
        all_of(U.Members, [&](StringRef Name) { return getCount(Name); })) {
      std::vector<unsigned> &IDs = Members.emplace_back();
      for (StringRef Name : U.Members)
        IDs.push_back(UnitIDs[Name]);
      Count = IDs.size();
      Choices = IDs.data();
    }
    if (!Count || Count > MaxUnits ||
        (U.Name == IssueUnit && !Result.isOutOfOrder()))
      continue;
    UnitIDs[U.Name] = Units.size();
    Units.push_back(
        {"", Count, 0, Result.isOutOfOrder() ? U.BufferSize : 0, Choices});
  }

  Result.ProcResourceTable = Units.data();
  Result.NumProcResourceKinds = Units.size();
  Result.SchedClassTable = Classes.data();
  Result.NumSchedClasses = Classes.size();
  return Result;
}

unsigned DerivedModel::getCount(StringRef Unit) const {
  const MCProcResourceDesc &Resource = Units[UnitIDs.lookup(Unit)];
  if (!Resource.SubUnitsIdxBegin)
    return Resource.NumUnits;
  unsigned Count = 0;
  for (unsigned ID : ArrayRef(Resource.SubUnitsIdxBegin, Resource.NumUnits))
    Count += Units[ID].NumUnits;
  return Count;
}

unsigned DerivedModel::getClass(const InstTiming &Timing) {
  // Class 0 means that there is none.
  auto [Entry, IsNew] = ClassIDs.try_emplace(
      {Timing.Uses, Timing.Latency, Timing.RetireOOO, Timing.WriteID,
       Timing.FirstBypass, Timing.NumBypasses},
      ClassIDs.size() + 1);
  unsigned ID = Entry->second;
  if (!IsNew)
    return ID;

  MCSchedClassDesc &Class = Classes.at(ID);
  Class.NumMicroOps = 1;
  Class.RetireOOO = Timing.RetireOOO;
  Class.WriteLatencyIdx = ID;
  Class.NumWriteLatencyEntries = 1;
  Latencies[ID].Cycles = Timing.Latency;
  Latencies[ID].WriteResourceID = Timing.WriteID;
  Class.ReadAdvanceIdx = Timing.FirstBypass;
  Class.NumReadAdvanceEntries = Timing.NumBypasses;
  Class.WriteProcResIdx = NumUses;
  for (auto [Unit, Cycles] : Timing.Uses)
    if (uint16_t UnitID = UnitIDs.lookup(Unit))
      Uses.at(NumUses++) = {UnitID, uint16_t(Cycles), 0};
  Class.NumWriteProcResEntries = NumUses - Class.WriteProcResIdx;
  return ID;
}

static uint32_t encode(const MCInst &Inst, const Decoder &MC) {
  auto STI = MC.createSubtarget("generic", "");
  MCContext Context(STI->getTargetTriple(), nullptr, &MC.getRegisterInfo(),
                    STI.get());
  std::string Unused;
  std::unique_ptr<MCCodeEmitter> Emitter(
      TargetRegistry::lookupTarget(STI->getTargetTriple().str(), Unused)
          ->createMCCodeEmitter(MC.getInstrInfo(), Context));
  SmallString<4> Bytes;
  SmallVector<MCFixup, 0> Fixups;
  Emitter->encodeInstruction(Inst, Bytes, Fixups, *STI);
  return support::endian::read32le(Bytes.data());
}

/// A core cannot decode what it hands to a coprocessor, so it reads the
/// registers that the fields rs1 and rs2 name, even if they hold an immediate.
static void addFieldReads(mca::Instruction &Inst, uint32_t Encoding) {
  static constexpr mca::ReadDescriptor Field = {/*OpIndex=*/-1, 0, 0, 0};
  for (unsigned Shift : {15, 20})
    if (unsigned Number = Encoding >> Shift & 31)
      Inst.getUses().emplace_back(Field, RISCV::X0 + Number);
}

Expected<InstTiming> DerivedModel::getTiming(const MCInst &Inst) const {
  std::optional<InstTiming> Timing = Base->getTiming(Inst, Spec);
  if (!Timing)
    return createStringError(Spec.Base + " has no model for '" +
                             MC.print(Inst) + "'");
  Timing->Latency = std::max(Timing->Latency, 1 + Timing->Stall);
  return *Timing;
}

Expected<std::unique_ptr<mca::Instruction>>
DerivedModel::build(const MCInst &Inst, const InstTiming &Timing) {
  Chooser.Chosen = getClass(Timing);
  auto Built = Builder.createInstruction(Inst, {});
  if (Built && Spec.get("coprocessor") &&
      (Timing.Kind == "pack" ||
       MC.getInstrInfo().getName(Inst.getOpcode()).starts_with("CX_")))
    addFieldReads(**Built, encode(Inst, MC));
  return Built;
}
