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

using namespace llvm;
using namespace xcrypt;

#define GET_AVAILABLE_OPCODE_CHECKER
#include "RISCVGenInstrInfo.inc"

static constexpr StringLiteral RV32Suffix = "-rv32";

/// What the cores are taken to run beyond their own features. Other extensions
/// may borrow a scheduling class that does not tell their cost, as cm.push does
/// that of one addition.
static constexpr StringLiteral MoreFeatures =
    "+v,+zbc,+zcb,+zdinx,+zicbop,+zicond,+zihintpause,+xcryptvptlu";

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
      (Name + (MC.getXLen() == 32 ? RV32Suffix : "")).str(), MoreFeatures);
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

/// The cx instructions that the models time as one of those, or as none.
static constexpr InstKind NewKinds[] = {
    {"rolx", RISCV::CX_ROLX},         {"rolx", RISCV::CX_ROLXW},
    {"rolx", RISCV::CX_XROL},         {"rolx", RISCV::CX_XROLW},
    {"xbox", RISCV::CX_XBOX},         {"mulmod", RISCV::CX_MULMOD, true},
    {"sboxa", RISCV::CX_SBOXA_B},     {"sboxa", RISCV::CX_SBOXA_H},
    {"sboxa", RISCV::CX_SBOXA_W},     {"sboxa", RISCV::CX_SBOXA_D},
    {"sboxsync", RISCV::CX_SBOXSYNC}, {"ptlclr", RISCV::CX_PTLCLR, true}};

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
      Own64(MC.createSubtarget(Name, MoreFeatures)),
      Reference64(MC.createSubtarget(ReferenceCore, MoreFeatures)) {}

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

  for (const InstKind &K : concat<const InstKind>(Kinds, NewKinds)) {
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

/// Empty for what has a timing all its own.
StringRef BuiltinModel::getKind(const Subtarget &STI, const MCInst &Inst,
                                const InstTiming &Timing) const {
  for (const InstKind &K : NewKinds)
    if (K.Opcode == Inst.getOpcode())
      return K.Name;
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

std::optional<InstTiming> BuiltinModel::getTiming(const MCInst &Inst,
                                                  const CoreSpec &Spec) const {
  // The cores ignore these hints, which are encoded as an ori.
  if (is_contained({RISCV::PREFETCH_I, RISCV::PREFETCH_R, RISCV::PREFETCH_W},
                   Inst.getOpcode()))
    return getTiming(getExample(RISCV::ORI), Spec);
  std::optional<InstTiming> Original = read(Own, Inst);
  if (!Original ||
      !RISCV_MC::isOpcodeAvailable(Inst.getOpcode(), Own->getFeatureBits()))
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
