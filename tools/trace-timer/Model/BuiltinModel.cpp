//===- BuiltinModel.cpp - The built-in cores ------------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Model/BuiltinModel.h"

#include "MCTargetDesc/RISCVMCTargetDesc.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCInstBuilder.h"
#include "llvm/TargetParser/RISCVTargetParser.h"

using namespace llvm;
using namespace xcrypt;

static constexpr StringLiteral RV32Suffix = "-rv32";

static ArrayRef<MCProcResourceDesc> getResources(const MCSchedModel &Model) {
  return ArrayRef(Model.ProcResourceTable, Model.getNumProcResourceKinds())
      .drop_front();
}

std::vector<StringRef> xcrypt::getCoreNames(const Decoder &MC) {
  std::vector<std::tuple<unsigned, unsigned, StringRef>> BySize;
  for (const SubtargetSubTypeKV &Processor : MC.getProcessors()) {
    StringRef Name = Processor.Key;
    if (!Name.starts_with("cx-") || Name.ends_with(RV32Suffix))
      continue;
    unsigned Units = 0;
    for (const MCProcResourceDesc &Unit : getResources(*Processor.SchedModel))
      Units += Unit.NumUnits;
    BySize.emplace_back(Processor.SchedModel->IssueWidth, Units, Name);
  }
  sort(BySize);
  std::vector<StringRef> Names;
  Names.reserve(BySize.size());
  for (auto [Width, Units, Name] : BySize)
    Names.push_back(Name);
  return Names;
}

static Expected<std::unique_ptr<MCSubtargetInfo>>
createCoreSubtarget(const Decoder &MC, StringRef Name) {
  std::vector<StringRef> Names = getCoreNames(MC);
  if (!is_contained(Names, Name))
    return createStringError("unknown core '" + Name + "'; the cores are " +
                             join(Names, ", "));
  return MC.createSubtarget(
      (Name + (MC.getXLen() == 32 ? RV32Suffix : "")).str());
}

namespace {
/// Instructions that share "latency.NAME", and one of them.
struct InstKind {
  StringLiteral Name;
  unsigned Opcode;
  /// Whether there is a "busy.NAME" too.
  bool CanBlock = false;
};
} // namespace

static constexpr InstKind Kinds[] = {
    {"alu", RISCV::ADD},         {"rotate", RISCV::ROL},
    {"load", RISCV::LW},         {"store", RISCV::SW},
    {"sbox", RISCV::CX_SBOX},    {"mul32", RISCV::MULW, true},
    {"mul64", RISCV::MUL, true}, {"divide", RISCV::DIV, true},
    {"tables", RISCV::CX_PTLU},  {"zkn", RISCV::SHA256SIG0},
    {"fp_add", RISCV::FADD_D},   {"fp_mul", RISCV::FMUL_D}};

/// This core limits every unit, and no two kinds on one unit have the same
/// latency there. So an instruction's timing on it gives away its kind.
static constexpr StringLiteral ReferenceCore = "cx-4w-plus";

/// The models look at no operands but those of an S-box lookup.
static MCInst getExample(unsigned Opcode, bool Aliased = true) {
  MCInstBuilder Lookup(Opcode);
  Lookup.addReg(RISCV::X1).addReg(RISCV::X1).addReg(RISCV::X1);
  return Lookup.addImm(0).addImm(0).addImm(Aliased);
}

/// "CX_4W_64ALU" is the ALU.
static StringRef getUnit(const MCProcResourceDesc &Resource) {
  return StringRef(Resource.Name).rsplit('_').second.drop_while(isDigit);
}

static auto getUses(const MCSubtargetInfo &STI, const MCSchedClassDesc &Class) {
  return make_range(STI.getWriteProcResBegin(&Class),
                    STI.getWriteProcResEnd(&Class));
}

Expected<BuiltinModel> BuiltinModel::create(const Decoder &MC, StringRef Name) {
  auto STI = createCoreSubtarget(MC, Name);
  if (!STI)
    return STI.takeError();
  return BuiltinModel(MC, Name, std::move(*STI));
}

BuiltinModel::BuiltinModel(const Decoder &MC, StringRef Name, Subtarget Own)
    : MC(MC), Own(std::move(Own)),
      Reference(cantFail(createCoreSubtarget(MC, ReferenceCore))),
      Own64(MC.createSubtarget(Name)),
      Reference64(MC.createSubtarget(ReferenceCore)) {}

std::optional<InstTiming> BuiltinModel::read(const Subtarget &STI,
                                             const MCInst &Inst) const {
  const MCSchedModel &Model = STI->getSchedModel();
  const MCInstrInfo &MII = MC.getInstrInfo();
  unsigned ID = MII.get(Inst.getOpcode()).getSchedClass();
  while (ID && Model.getSchedClassDesc(ID)->isVariant())
    ID = STI->resolveVariantSchedClass(ID, &Inst, &MII, Model.ProcID);
  const MCSchedClassDesc &Class = *Model.getSchedClassDesc(ID);
  if (!ID || !Class.isValid())
    return std::nullopt;

  InstTiming Result;
  Result.Latency = MCSchedModel::computeInstrLatency(*STI, Class);
  for (const MCWriteProcResEntry &Use : getUses(*STI, Class)) {
    StringRef Unit = getUnit(*Model.getProcResource(Use.ProcResourceIdx));
    if (Unit != IssueUnit) {
      Result.Unit = Unit;
      Result.Busy = Use.ReleaseAtCycle;
    }
  }
  return Result;
}

std::vector<StringRef> BuiltinModel::getUnits() const {
  SetVector<StringRef, std::vector<StringRef>> Units;
  for (const Subtarget *STI : {&Reference, &Own})
    for (const auto &Resource : getResources((*STI)->getSchedModel()))
      Units.insert(getUnit(Resource));
  Units.remove(IssueUnit);
  return Units.takeVector();
}

std::string BuiltinModel::getUnitKey(StringRef Unit) {
  return "units." + Unit.take_until(isDigit).lower();
}

Parameters BuiltinModel::getParameters() const {
  const MCSchedModel &Model = Own64->getSchedModel();
  Parameters Result = {{"issue_width", Model.IssueWidth},
                       {"window", Model.MicroOpBufferSize}};

  // A unit has no limit if nothing ever reserves it.
  for (const MCProcResourceDesc &Resource : getResources(Model))
    Result[getUnitKey(getUnit(Resource))] = 0;
  for (const MCSchedClassDesc &Class :
       ArrayRef(Model.SchedClassTable, Model.NumSchedClasses))
    for (const MCWriteProcResEntry &Use : getUses(*Own64, Class)) {
      const auto &Resource = *Model.getProcResource(Use.ProcResourceIdx);
      Result[getUnitKey(getUnit(Resource))] = Resource.NumUnits;
    }
  Result.erase(getUnitKey(IssueUnit));

  for (const InstKind &K : Kinds) {
    MCInst Example = getExample(K.Opcode);
    InstTiming Timing = *read(Own64, Example);
    Result[("latency." + K.Name).str()] = Timing.Latency;
    if (K.CanBlock)
      Result[("busy." + K.Name).str()] =
          Timing.Unit.empty() ? read(Reference64, Example)->Busy : Timing.Busy;
  }

  InstTiming Hit = *read(Own64, getExample(RISCV::CX_SBOX, false));
  Result["sbox_caches"] = Hit.Latency == Result["latency.sbox"] ? NoSBoxCaches
                          : Hit.Unit.empty() ? PerfectSBoxCaches
                                             : SectoredSBoxCaches;
  return Result;
}

/// Empty for what has a timing all its own, as cx.ptlclr does.
StringRef BuiltinModel::getKind(const Subtarget &STI, const MCInst &Inst,
                                const InstTiming &Timing) const {
  auto Stores = [&](unsigned Opcode) {
    return MC.getInstrInfo().get(Opcode).mayStore();
  };
  StringRef Result;
  for (const InstKind &K : Kinds) {
    InstTiming Example = *read(STI, getExample(K.Opcode));
    if (Example.Unit == Timing.Unit && Example.Latency == Timing.Latency &&
        (Result.empty() || (Stores(K.Opcode) && Stores(Inst.getOpcode()))))
      Result = K.Name;
  }
  return Result;
}

/// The models time vector instructions on one register at most.
static bool mayGroupRegisters(const MCInst &Inst) {
  if (!is_contained({RISCV::VSETVLI, RISCV::VSETIVLI}, Inst.getOpcode()))
    return false;
  RISCVII::VLMUL Size = RISCVVType::getVLMUL(Inst.getOperand(2).getImm());
  return is_contained({RISCVII::LMUL_2, RISCVII::LMUL_4, RISCVII::LMUL_8},
                      Size);
}

std::optional<InstTiming> BuiltinModel::getTiming(const MCInst &Inst,
                                                  const CoreSpec &Spec) const {
  std::optional<InstTiming> Original = read(Own, Inst);
  if (!Original || mayGroupRegisters(Inst))
    return std::nullopt;
  // What the reference lacks is told apart as well as the core itself allows.
  std::optional<InstTiming> Known = read(Reference, Inst);
  InstTiming Result = Known.value_or(*Original);

  if (Result.Unit.starts_with("SBox")) {
    MCInst Aliased = getExample(Inst.getOpcode());
    InstTiming Load = *getTiming(Aliased, Spec);
    if (Spec.get("sbox_caches") == NoSBoxCaches)
      return Load;
    int Saving = read(Reference, Aliased)->Latency - Result.Latency;
    Result.Latency = std::max(1, int(Load.Latency) - Saving);
    return Result;
  }

  StringRef Kind = getKind(Known ? Reference64 : Own64, Inst, Result);
  Result.Latency =
      Kind.empty() ? Original->Latency : Spec.get("latency." + Kind);
  if (unsigned Busy = Spec.get("busy." + Kind))
    Result.Busy = Busy;
  return Result;
}

static void dumpClass(const MCSubtargetInfo &STI, const MCSchedClassDesc &Class,
                      raw_ostream &OS) {
  OS << " uops " << Class.NumMicroOps << " flags " << Class.BeginGroup
     << Class.EndGroup << Class.RetireOOO;
  for (const MCWriteProcResEntry &Use : getUses(STI, Class))
    OS << " uses " << Use.ProcResourceIdx << ':' << Use.ReleaseAtCycle;
  for (unsigned I = 0; I < Class.NumWriteLatencyEntries; ++I)
    OS << " latency " << STI.getWriteLatencyEntry(&Class, I)->Cycles;
  for (const MCReadAdvanceEntry &Read : STI.getReadAdvanceEntries(Class))
    OS << " advance " << Read.UseIdx << ':' << Read.WriteResourceID << ':'
       << Read.Cycles;
}

void xcrypt::dumpModels(const Decoder &MC, raw_ostream &OS) {
  const MCInstrInfo &MII = MC.getInstrInfo();
  for (unsigned Opcode = 0; Opcode < MII.getNumOpcodes(); ++Opcode)
    if (!MII.get(Opcode).isPseudo())
      OS << MII.getName(Opcode) << " class " << MII.get(Opcode).getSchedClass()
         << '\n';

  for (StringRef Name : getCoreNames(MC)) {
    auto STI = cantFail(createCoreSubtarget(MC, Name));
    const MCSchedModel &Model = STI->getSchedModel();
    OS << STI->getCPU() << " width " << Model.IssueWidth << " window "
       << Model.MicroOpBufferSize << '\n';
    if (const MCExtraProcessorInfo *Extra = Model.ExtraProcessorInfo)
      OS << "  reorder " << Extra->ReorderBufferSize << " retire "
         << Extra->MaxRetirePerCycle << " queues " << Extra->LoadQueueID << ':'
         << Extra->StoreQueueID << '\n';
    for (const MCProcResourceDesc &Unit : getResources(Model))
      OS << "  " << Unit.Name << " units " << Unit.NumUnits << " buffer "
         << Unit.BufferSize << '\n';
    for (unsigned I = 0; I < Model.NumSchedClasses; ++I) {
      if (!Model.getSchedClassDesc(I)->isValid())
        continue;
      OS << "  class " << I;
      dumpClass(*STI, *Model.getSchedClassDesc(I), OS);
      OS << '\n';
    }
  }
}
