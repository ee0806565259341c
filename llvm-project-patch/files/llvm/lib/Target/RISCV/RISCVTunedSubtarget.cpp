//===- RISCVTunedSubtarget.cpp - A derived scheduling model ---------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Scheduling classes share the entries of TableGen's tables, so a class that
// changes gets new ones at the end of a copy. The processor's ID stays, and
// with it the resolution of variant classes.
//
//===----------------------------------------------------------------------===//

#include "RISCVTunedSubtarget.h"
#include "RISCVXCryptISel.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCInstBuilder.h"
#include "llvm/TargetParser/RISCVTargetParser.h"
#include "llvm/TargetParser/RISCVTuning.h"
#include "llvm/TargetParser/RISCVXCrypt.h"

using namespace llvm;
using namespace llvm::RISCV;

namespace {

/// Instructions that share "latency.NAME": one of each scheduling class.
struct Kind {
  StringLiteral Name;
  std::array<uint16_t, 6> Opcodes;
  /// What stands in on a processor whose model lacks them.
  unsigned Like = XOR;
};

} // namespace

static constexpr Kind Kinds[] = {
    {"shift", {SLL, SLLI, SLLW, SLLIW}},
    {"pack", {PACK, PACKW, BREV8, ZIP_RV32}},
    {"rotate", {ROL, RORI, ROLW, RORIW}},
    {"load", {LB, LH, LW, LD}},
    {"store", {SB, SH, SW, SD}},
    {"mul32", {MULW}, MUL},
    {"mul64", {MUL, CLMUL}, MUL},
    {"divide", {DIV, DIVW, REM, REMW}},
    {"zkn", {AES32ESI, AES64ES, SHA256SIG0, SM3P0, SM4ED}},
    {"fp_add", {FADD_S, FADD_D}},
    {"fp_mul", {FMUL_S, FMUL_D, FMADD_S, FMADD_D}},
    {"xbox", {CX_XBOX}, RORI},
    {"rolx", {CX_ROLX, CX_ROLXW, CX_XROL, CX_XROLW}, RORI},
    {"mulmod", {CX_MULMOD}, MULW},
    {"sbox", {CX_SBOX}, LW},
    {"sboxa", {CX_SBOXA_B, CX_SBOXA_H, CX_SBOXA_W, CX_SBOXA_D}, LW},
    {"sboxsync", {CX_SBOXSYNC}, SW},
    {"ptlld", {CX_PTLLD}, LW},
    {"ptlclr", {CX_PTLCLR}},
    {"ptlwatch", {CX_PTLWATCH}, LW},
    {"tables", {CX_PTLU, CX_PTLUS, CX_PTLUX, CX_PTLW, CX_PTLCHK, CX_VPTLUX}}};

static auto getOpcodes(const Kind &K) {
  return make_range(K.Opcodes.begin(), find(K.Opcodes, 0));
}

RISCVTunedSubtarget::RISCVTunedSubtarget(const Triple &TT, StringRef CPU,
                                         StringRef Tune, StringRef FS,
                                         StringRef ABIName,
                                         unsigned RVVVectorBitsMin,
                                         unsigned RVVVectorBitsMax,
                                         const TargetMachine &TM)
    : RISCVSubtarget(TT, CPU, Tuning(Tune).getCPU(), FS, ABIName,
                     RVVVectorBitsMin, RVVVectorBitsMax, TM),
      Model(getSchedModel()) {
  Tuning Parameters(Tune);
  if (std::optional<StringRef> Invalid = Parameters.getInvalidParameter())
    report_fatal_error("invalid tuning parameter '" + *Invalid + "'", false);
  if (Parameters.hasParameters() && !Model.hasInstrSchedModel())
    Model = getSchedModelForCPU(
        resolveTuneCPU(RISCVXCrypt::getStandInCore(*this), is64Bit()));
  bool LacksXCrypt =
      Model.hasInstrSchedModel() && RISCVXCrypt::hasInstructions(*this) &&
      !Model.getSchedClassDesc(getInstrInfo()->get(CX_PTLU).getSchedClass())
           ->isValid();
  if (!LacksXCrypt && !Parameters.hasParameters())
    return;

  copyModel();
  addXCrypt();
  applyWidths(Parameters);
  applyTimings(Parameters);
  setSchedModel(Model, Uses.data(), Latencies.data());
}

/// The wide cx cores keep the generic policy, which schedules bottom-up. From
/// both ends, the start and the end of a block cipher take them longer.
void RISCVTunedSubtarget::overrideSchedPolicy(MachineSchedPolicy &Policy,
                                              const SchedRegion &Region) const {
  if (!getTuneCPU().starts_with("cx-") || !getSchedModel().isOutOfOrder())
    RISCVSubtarget::overrideSchedPolicy(Policy, Region);
}

void RISCVTunedSubtarget::copyModel() {
  Units = ArrayRef(Model.ProcResourceTable, Model.NumProcResourceKinds);
  Classes = ArrayRef(Model.SchedClassTable, Model.NumSchedClasses);
  Model.ProcResourceTable = Units.data();
  Model.SchedClassTable = Classes.data();
  for (MCSchedClassDesc &Class : Classes) {
    unsigned Use = Class.WriteProcResIdx, Latency = Class.WriteLatencyIdx;
    Uses.resize(
        std::max<size_t>(Uses.size(), Use + Class.NumWriteProcResEntries));
    std::copy(getWriteProcResBegin(&Class), getWriteProcResEnd(&Class),
              Uses.begin() + Use);
    Latencies.resize(std::max<size_t>(Latencies.size(),
                                      Latency + Class.NumWriteLatencyEntries));
    for (unsigned Def : seq<unsigned>(Class.NumWriteLatencyEntries))
      Latencies[Latency + Def] = *getWriteLatencyEntry(&Class, Def);
  }
}

/// Only the class of an S-box lookup depends on its operands.
MCSchedClassDesc &RISCVTunedSubtarget::getClass(unsigned Opcode, bool Aliased,
                                                unsigned ID) {
  MCInstBuilder Inst(Opcode);
  Inst.addReg(X1).addReg(X1).addReg(X1).addImm(ID).addImm(0).addImm(Aliased);
  const MCInst &Example = Inst;
  unsigned Class = getInstrInfo()->get(Opcode).getSchedClass();
  while (Classes[Class].isVariant())
    Class = resolveVariantSchedClass(Class, &Example, getInstrInfo(),
                                     Model.getProcessorID());
  return Classes[Class];
}

unsigned RISCVTunedSubtarget::getLatency(const MCSchedClassDesc &Class) const {
  return Class.NumWriteLatencyEntries ? Latencies[Class.WriteLatencyIdx].Cycles
                                      : 0;
}

void RISCVTunedSubtarget::addXCrypt() {
  for (const Kind &K : Kinds)
    for (unsigned Opcode : getOpcodes(K))
      for (unsigned Like : {K.Like, unsigned(XOR)})
        // Class 0 is that of every instruction without one.
        if (MCSchedClassDesc &Class = getClass(Opcode);
            !Class.isValid() && &Class != Classes.data()) {
          Class = getClass(Like);
          // Its operands are in other places.
          Class.NumReadAdvanceEntries = 0;
        }
}

void RISCVTunedSubtarget::applyWidths(const Tuning &Tune) {
  Model.IssueWidth = Tune.get("issue_width").value_or(Model.IssueWidth);
  Model.LoadLatency = Tune.get("latency.load").value_or(Model.LoadLatency);
  std::optional<unsigned> Window = Tune.get("window");
  Model.MicroOpBufferSize = Window.value_or(Model.MicroOpBufferSize);
  for (MCProcResourceDesc &Unit : drop_begin(Units)) {
    if (Window)
      Unit.BufferSize = *Window ? -1 : 0;
    // "CX_4W_64SBox2" is one of "units.sbox".
    StringRef Name = Unit.Name;
    if (!Name.starts_with("CX_"))
      continue;
    std::string Key =
        Name.rsplit('_').second.drop_while(isDigit).take_until(isDigit).lower();
    if (std::optional<unsigned> Count =
            Tune.get(Key == "issue" ? "issue_width" : "units." + Key))
      Unit.NumUnits = std::min(*Count ? *Count : Model.IssueWidth, 63u);
  }
}

void RISCVTunedSubtarget::apply(MCSchedClassDesc &Class, const Change &To) {
  if (!Class.isValid())
    return;
  unsigned Latency = To.Latency.value_or(getLatency(Class));
  // An instruction that stalls the pipeline fills its issue slots.
  if (unsigned Stall = To.Stall.value_or(0)) {
    Class.NumMicroOps =
        std::min<unsigned>((Stall + 1) * Model.IssueWidth,
                           MCSchedClassDesc::VariantNumMicroOps - 1);
    Latency = std::max(Latency, Stall + 1);
  }
  if (Latency != getLatency(Class) && Class.NumWriteLatencyEntries) {
    unsigned Old = std::exchange(Class.WriteLatencyIdx, Latencies.size());
    for (unsigned Def : seq<unsigned>(Class.NumWriteLatencyEntries))
      Latencies.push_back(
          {int16_t(Latency), Latencies[Old + Def].WriteResourceID});
  }
  if (!To.Busy)
    return;
  unsigned Old = std::exchange(Class.WriteProcResIdx, Uses.size());
  for (unsigned N : seq<unsigned>(Class.NumWriteProcResEntries)) {
    MCWriteProcResEntry Use = Uses[Old + N];
    if (!StringRef(Units[Use.ProcResourceIdx].Name).ends_with("Issue"))
      Use.ReleaseAtCycle = Use.AcquireAtCycle + *To.Busy;
    Uses.push_back(Use);
  }
}

void RISCVTunedSubtarget::applyTimings(const Tuning &Tune) {
  auto GetChange = [&](StringRef Name) {
    return Change{Tune.get("latency." + Name), Tune.get("busy." + Name),
                  Tune.get("stall." + Name)};
  };
  SmallPtrSet<const MCSchedClassDesc *, 32> Named;
  for (const Kind &K : Kinds) {
    Change To = GetChange(K.Name == "mul64" && !is64Bit() ? "mul32" : K.Name);
    for (unsigned Opcode : getOpcodes(K)) {
      MCSchedClassDesc &Class = getClass(Opcode);
      Named.insert(&Class);
      // A hit in an S-box cache saves one cycle.
      Change Hit = To;
      if (To.Latency)
        Hit.Latency = std::max(*To.Latency, 2u) - 1;
      for (unsigned ID : seq(RISCVXCrypt::NumSBoxIds))
        if (MCSchedClassDesc &Cached = getClass(Opcode, /*Aliased=*/false, ID);
            Named.insert(&Cached).second)
          apply(Cached, Hit);
      apply(Class, To);
    }
  }

  // Whatever else is timed as an xor is an ALU operation.
  const MCSchedClassDesc Xor = getClass(XOR);
  Change To = GetChange("alu");
  for (MCSchedClassDesc &Class : Classes)
    if (!Named.contains(&Class) && !Class.isVariant() &&
        Class.WriteProcResIdx == Xor.WriteProcResIdx &&
        Class.WriteLatencyIdx == Xor.WriteLatencyIdx)
      apply(Class, To);
}
