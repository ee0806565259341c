//===- RISCVConstantTimeCheck.cpp - Finding leaks in machine code ---------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The optimiser and the code generator both add branches, tables and divisions
// that the source does not have, so only the finished code can be checked. This
// pass takes every operand whose value can be observed through time,
//
//   an address, a condition, the target of a jump, a vector length,
//   an operand of a division or of floating-point arithmetic,
//   an argument of a library routine whose time varies,
//
// and follows it back to the sources of data that it depends on.
//
//===----------------------------------------------------------------------===//

#include "RISCVConstantTime.h"
#include "RISCVConstantTimeFlow.h"
#include "RISCVConstantTimeSources.h"
#include "RISCVSubtarget.h"
#include "XCrypt/Analysis/LeakReport.h"
#include "XCrypt/Analysis/TableUse.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/ConstantTimeDiagnostic.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/IR/Module.h"

#define DEBUG_TYPE "riscv-constant-time-check"
#define PASS_NAME "RISC-V constant-time check"

using namespace llvm;
using namespace llvm::xcrypt;

namespace {

class Checker {
public:
  explicit Checker(MachineFunction &MF)
      : MF(MF), ST(MF.getSubtarget<RISCVSubtarget>()), Flow(MF), Sources(MF),
        Report(MF.getFunction()) {}

  /// Returns whether the function is free of leaks.
  bool run();

private:
  void check(const MachineInstr &MI);
  void checkAddress(const MachineInstr &MI);
  void checkCall(const MachineInstr &MI);
  void observe(const MachineInstr &MI, MCRegister Reg, const Leak &L);
  void observeOperands(const MachineInstr &MI, const Leak &L,
                       const MachineOperand *Except = nullptr);
  bool visitDefinition(const MachineInstr &MI, const Leak &L);
  void report(const Leak &L, const RISCVDataSources::Origins &Found,
              const DebugLoc &Origin);

  MachineFunction &MF;
  const RISCVSubtarget &ST;
  RISCVValueFlow Flow;
  RISCVDataSources Sources;
  LeakReport Report;
  /// The first leak of what an on-chip table holds, and where that was read.
  std::optional<std::pair<Leak, DebugLoc>> OfTables;
};

} // namespace

static bool readsTables(const MachineInstr &MI) {
  return is_contained({RISCV::CX_PTLU, RISCV::CX_PTLUS, RISCV::CX_PTLUX,
                       RISCV::CX_VPTLU, RISCV::CX_VPTLUX},
                      MI.getOpcode());
}

/// The tables are modelled as memory, but have no address.
static bool accessesMemory(const MachineInstr &MI) {
  return MI.mayLoadOrStore() && !readsTables(MI) &&
         !is_contained({RISCV::CX_PTLW, RISCV::CX_PTLCHK, RISCV::CX_PTLTAG,
                        RISCV::CX_PTLPIN},
                       MI.getOpcode());
}

static bool isFrameCode(const MachineInstr &MI) {
  return MI.getFlag(MachineInstr::FrameSetup) ||
         MI.getFlag(MachineInstr::FrameDestroy);
}

/// A routine that instruction selection called, which the IR does not show.
static const char *getRoutine(const MachineInstr &Call) {
  const MachineOperand &Target = Call.getOperand(Call.getNumExplicitDefs());
  return Target.isSymbol() ? Target.getSymbolName() : nullptr;
}

void Checker::report(const Leak &L, const RISCVDataSources::Origins &Found,
                     const DebugLoc &Origin) {
  for (const Value *Source : Found)
    if (Source)
      Report.add(L, *Source);
    else
      Report.add(L, "a value in memory", Origin);
}

bool Checker::visitDefinition(const MachineInstr &MI, const Leak &L) {
  if (MI.isInlineAsm() ||
      is_contained({RISCV::CX_PTLCHK, RISCV::CX_PTLPIN, RISCV::CX_PTLWATCH},
                   MI.getOpcode()) ||
      MI.getOpcode() == RISCV::PseudoTLSDESCCall)
    return false;
  if (MI.isCall()) {
    if (getRoutine(MI))
      return true;
    report(L, Sources.ofCall(MI), MI.getDebugLoc());
    return false;
  }
  if (readsTables(MI) && !OfTables)
    OfTables = {L, MI.getDebugLoc()};
  if (!MI.mayLoad() || !accessesMemory(MI) || isFrameCode(MI))
    return true;
  report(L, Sources.ofLoad(MI), MI.getDebugLoc());
  // Data in the address is reported by itself. A vector load may keep elements.
  return any_of(MI.all_uses(), [](const MachineOperand &Use) {
    return Use.isTied() && !Use.isUndef();
  });
}

void Checker::observe(const MachineInstr &MI, MCRegister Reg, const Leak &L) {
  Flow.trace(MI, Reg,
             {[&](const MachineInstr &Def) { return visitDefinition(Def, L); },
              [&](MCRegUnit Unit) { report(L, Sources.ofEntry(Unit), {}); }});
}

void Checker::observeOperands(const MachineInstr &MI, const Leak &L,
                              const MachineOperand *Except) {
  for (const MachineOperand &Use : MI.all_uses())
    if (&Use != Except && !Use.isUndef())
      observe(MI, Use.getReg(), L);
}

static StringRef explainLoad(const MachineInstr &MI) {
  const Function &F = MI.getMF()->getFunction();
  if (F.hasOptNone() ||
      MI.getMF()->getSubtarget<RISCVSubtarget>().noCryptoIdioms())
    return "nothing is rewritten in this function";
  if (!MI.hasOneMemOperand())
    return {};
  if (!MI.memoperands().front()->isUnordered())
    return "it is not a plain load";
  const Value *Address = MI.memoperands().front()->getValue();
  return Address &&
                 isa<GlobalVariable, AllocaInst>(getUnderlyingObject(Address))
             ? "-Rpass-missed=xcrypt-constant-time says why it stays"
             : "the table's size is not known";
}

void Checker::checkAddress(const MachineInstr &MI) {
  auto Uses = to_vector(make_pointer_range(MI.all_uses()));
  if (!MI.mayStore()) {
    // A vector load's first operand holds the elements that it leaves.
    bool Merges = !Uses.empty() && Uses.front()->isTied() &&
                  RISCVII::hasSEWOp(MI.getDesc().TSFlags);
    observeOperands(
        MI, {"the address of a load", MI.getDebugLoc(), explainLoad(MI)},
        Merges ? Uses.front() : nullptr);
    return;
  }
  // A store's first operand is its value. A cache operation has only an
  // address, and an atomic may compare its value.
  bool HasValue = !MI.mayLoad() && Uses.size() > 1 && !Uses[1]->isImplicit();
  observeOperands(
      MI,
      {HasValue ? "the address of a store" : "an address", MI.getDebugLoc()},
      HasValue ? Uses.front() : nullptr);
}

/// The functions of the C library that stop at the first byte of some kind.
static bool searchesMemory(StringRef Name) {
  return is_contained(
      {"bcmp",        "memccpy", "memchr",     "memcmp",  "memmem",  "memrchr",
       "stpcpy",      "stpncpy", "strcasecmp", "strcat",  "strchr",  "strcmp",
       "strcpy",      "strcspn", "strdup",     "strlcat", "strlcpy", "strlen",
       "strncasecmp", "strncat", "strncmp",    "strncpy", "strndup", "strnlen",
       "strpbrk",     "strrchr", "strspn",     "strstr",  "wcschr",  "wcscmp",
       "wcscpy",      "wcslen",  "wcsncmp",    "wcsnlen", "wmemchr", "wmemcmp"},
      Name);
}

void Checker::checkCall(const MachineInstr &MI) {
  observe(MI, RISCV::X2, {"the address of a callee's frame", MI.getDebugLoc()});
  const MachineOperand &Target = MI.getOperand(MI.getNumExplicitDefs());
  if (Target.isReg())
    return observe(MI, Target.getReg(),
                   {"the target of a call", MI.getDebugLoc()});
  const auto *Callee =
      Target.isGlobal() ? dyn_cast<Function>(Target.getGlobal()) : nullptr;
  // A function with a body is checked by itself, if it is in this mode.
  if (!getRoutine(MI) && !(Callee && Callee->isDeclarationForLinker()))
    return;

  StringRef Name = Callee ? Callee->getName() : getRoutine(MI);
  Leak L{("the time of " + Name).str(), MI.getDebugLoc()};
  if (Name.ends_with("_chk") && Name.consume_front("__"))
    Name.consume_back("_chk");
  if (Name == "memset") {
    observe(MI, RISCV::X10, L);
    observe(MI, RISCV::X12, L);
    return;
  }
  if (searchesMemory(Name)) {
    for (const Value *Call :
         Callee ? Sources.ofCall(MI) : RISCVDataSources::Origins{nullptr})
      if (Call && Report.getSources().isAssumedPublic(*Call))
        Report.add(L, *Call);
      else if (!Call || Call->use_empty() ||
               !all_of(Call->users(),
                       [](auto *U) { return isPublicMarker(*U); }))
        Report.add(L, "the memory that it reads", MI.getDebugLoc());
    // These return a pointer, and so are no source.
    if (Callee && Callee->getReturnType()->isPointerTy())
      Report.add(L, "the memory that it reads", MI.getDebugLoc());
  } else if (!Callee && !ST.is64Bit() &&
             (Name.contains("tf") || Name.ends_with("l"))) {
    // RV32 passes a long double in memory.
    Report.add(L, "the memory that it reads", MI.getDebugLoc());
  } else if (Callee && !isLibraryRoutine(*Callee) && Name != "memcpy" &&
             Name != "memmove") {
    return;
  }
  observeOperands(MI, L);
}

/// Whether there is anything in \p Text but comments.
static bool hasInstructions(StringRef Text) {
  return any_of(split(Text, '\n'), [](StringRef Line) {
    Line = Line.trim();
    return !Line.empty() && !Line.starts_with("#") &&
           !(Line.starts_with("/*") && Line.find("*/") + 2 == Line.size());
  });
}

void Checker::check(const MachineInstr &MI) {
  const DebugLoc &Where = MI.getDebugLoc();
  StringRef Opcode = ST.getInstrInfo()->getName(MI.getOpcode());
  if (MI.isInlineAsm()) {
    if (hasInstructions(MI.getOperand(0).getSymbolName()))
      Report.addUnchecked("inline assembly", Where);
  } else if (MI.isCall(MachineInstr::IgnoreBundle)) {
    // The prologue may call a routine that saves registers.
    if (!isFrameCode(MI))
      checkCall(MI);
  } else if (MI.isMetaInstruction() || MI.isBundle() || MI.isReturn()) {
    return;
  } else if (MI.isBranch()) {
    observeOperands(MI, {"a branch", Where});
  } else if (accessesMemory(MI)) {
    if (!isFrameCode(MI))
      checkAddress(MI);
  } else if (MI.definesRegister(RISCV::VL, /*TRI=*/nullptr)) {
    observeOperands(MI, {"a vector length", Where});
  } else if (Opcode.contains("DIV") || Opcode.contains("REM")) {
    observeOperands(MI, {"the time of a division", Where});
  } else if (MI.getDesc().mayRaiseFPException()) {
    observeOperands(MI, {"the time of floating-point arithmetic", Where});
  }
}

bool Checker::run() {
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs())
      check(MI);
  Report.addEscapingPointers();
  // A lookup's index has usually drawn a warning that says more.
  if (OfTables && !Report.hasWarnings())
    Report.add(OfTables->first, "an entry of an on-chip table",
               OfTables->second);
  Report.reportAssumptions();
  return !Report.hasWarnings();
}

namespace {

class RISCVConstantTimeCheck : public MachineFunctionPass {
public:
  static char ID;

  RISCVConstantTimeCheck() : MachineFunctionPass(ID) {}

  StringRef getPassName() const override { return PASS_NAME; }

  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(AU);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    if (MF.getSubtarget<RISCVSubtarget>().cryptoConstantTime() &&
        !Checker(MF).run())
      HasErrors |=
          MF.getFunction()
              .getFnAttribute(DiagnosticInfoConstantTime::LevelAttribute)
              .getValueAsString() == "error";
    return false;
  }

  /// ThinLTO would cache the object, and the next link would succeed with it.
  bool doFinalization(Module &M) override {
    if (HasErrors)
      report_fatal_error(Twine(M.getName()) + " is not constant-time",
                         /*gen_crash_diag=*/false);
    return false;
  }

private:
  bool HasErrors = false;
};

} // namespace

char RISCVConstantTimeCheck::ID = 0;

INITIALIZE_PASS(RISCVConstantTimeCheck, DEBUG_TYPE, PASS_NAME, false, true)

FunctionPass *llvm::createRISCVConstantTimeCheckPass() {
  return new RISCVConstantTimeCheck();
}
