//===- RISCVXCryptIdioms.cpp - Cipher idioms in the RISC-V pipeline -------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The idiom passes run in the code generator, not the optimiser: there they see
// the whole program under LTO, and nothing afterwards moves the lookups past
// the instructions that order them.
//
//===----------------------------------------------------------------------===//

#include "RISCVXCryptIdioms.h"
#include "RISCVTargetMachine.h"
#include "RISCVXCryptISel.h"
#include "XCrypt/Analysis/BitFlow.h"
#include "XCrypt/Analysis/CarrylessMultiply.h"
#include "XCrypt/Analysis/DataSources.h"
#include "XCrypt/Analysis/Lookups.h"
#include "XCrypt/Analysis/Machine.h"
#include "XCrypt/Analysis/MulMod.h"
#include "XCrypt/Transforms/MarkRegions.h"
#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Utils/RegionMarks.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/InitializePasses.h"
#include "llvm/MC/MCInstBuilder.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/TargetParser/RISCVTargetParser.h"

#define DEBUG_TYPE "riscv-xcrypt-idioms"
#define PASS_NAME "RISC-V cipher idiom selection"

using namespace llvm;
using namespace llvm::xcrypt;

static bool isEnabled(const Function &F, const RISCVTargetMachine &TM) {
  return !F.isDeclaration() && !F.hasOptNone() &&
         RISCVXCrypt::rewritesIdioms(*TM.getSubtargetImpl(F));
}

/// Reads the timing of a lookup that goes to the data cache, or of any other
/// instruction.
static Timing getTiming(unsigned Opcode, const MCSubtargetInfo &Core,
                        const MCInstrInfo &MII) {
  const MCSchedModel &Model = Core.getSchedModel();
  MCInst Aliased = MCInstBuilder(Opcode)
                       .addReg(0)
                       .addReg(0)
                       .addReg(0)
                       .addImm(0)
                       .addImm(0)
                       .addImm(1);
  unsigned Class = MII.get(Opcode).getSchedClass();
  while (Model.getSchedClassDesc(Class)->isVariant())
    Class = Core.resolveVariantSchedClass(Class, &Aliased, &MII,
                                          Model.getProcessorID());
  const MCSchedClassDesc *Desc = Model.getSchedClassDesc(Class);

  Timing T;
  T.Latency = MCSchedModel::computeInstrLatency(Core, *Desc);
  for (const MCWriteProcResEntry &Use : make_range(
           Core.getWriteProcResBegin(Desc), Core.getWriteProcResEnd(Desc))) {
    unsigned PerCycle =
        std::max(1u, Model.getProcResource(Use.ProcResourceIdx)->NumUnits /
                         Use.ReleaseAtCycle);
    if (!T.Unit || PerCycle < T.PerCycle) {
      T.Unit = Use.ProcResourceIdx;
      T.PerCycle = PerCycle;
    }
  }
  return T;
}

/// Only the cx cores say what XCrypt costs, so one stands in for any other.
static void readTimings(Machine &M, StringRef TuneCPU,
                        const RISCVTargetMachine &TM) {
  if (!TuneCPU.starts_with("cx-"))
    TuneCPU = M.HasVectorPTLU ? "cx-1w-128" : "cx-4w";
  StringRef Name = RISCV::resolveTuneCPU(TuneCPU, M.XLen == 64);
  std::unique_ptr<MCSubtargetInfo> Core(TM.getTarget().createMCSubtargetInfo(
      TM.getTargetTriple().str(), Name, ""));
  const MCInstrInfo &MII = *TM.getMCInstrInfo();

  const std::pair<Op, unsigned> Opcodes[] = {
      {Op::ALU, RISCV::XOR},           {Op::Rotate, RISCV::RORI},
      {Op::RotateXor, RISCV::CX_ROLX}, {Op::XBox, RISCV::CX_XBOX},
      {Op::Load, RISCV::LW},           {Op::SBox, RISCV::CX_SBOX},
      {Op::SBoxA, RISCV::CX_SBOXA_W},  {Op::Mul32, RISCV::MULW},
      {Op::Mul, RISCV::MUL},           {Op::MulMod, RISCV::CX_MULMOD}};
  for (auto [Kind, Opcode] : Opcodes)
    M.Timings[Kind] = getTiming(Opcode, *Core, MII);

  const MCSchedModel &Model = Core->getSchedModel();
  M.IssueWidth = Model.IssueWidth;
  // Only then does a lookup's timing depend on its operands.
  M.HasSBoxCaches =
      Model.getSchedClassDesc(MII.get(RISCV::CX_SBOX).getSchedClass())
          ->isVariant();
}

/// A dynamic alloca takes s0, and in a realigned frame s1 too.
static bool mayUseFramePointer(const Function &F, const RISCVSubtarget &ST) {
  auto NamesRegister = [](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || !Call->isInlineAsm())
      return false;
    StringRef Constraints =
        cast<InlineAsm>(Call->getCalledOperand())->getConstraintString();
    return Constraints.contains("{x8}") || Constraints.contains("{x9}");
  };
  return !ST.isRegisterReservedByUser(RISCV::X8) &&
         !ST.isRegisterReservedByUser(RISCV::X9) &&
         none_of(instructions(F), NamesRegister);
}

static Machine describe(const Function &F, const RISCVTargetMachine &TM) {
  const RISCVSubtarget &ST = *TM.getSubtargetImpl(F);
  Machine M;
  M.XLen = ST.getXLen();
  M.Enabled = isEnabled(F, TM);
  M.IsOptedOut = ST.noCryptoIdioms();
  M.OptForSize = F.hasOptSize();
  M.HasRotate = ST.hasStdExtZbb() || ST.hasStdExtZbkb();
  M.HasPack = ST.hasStdExtZbkb();
  M.HasShiftAdd = ST.hasStdExtZba();
  M.HasSignExtend = M.HasCountZeros = ST.hasStdExtZbb();
  M.HasMisalignedAccess = ST.enableUnalignedScalarMem();
  M.HasRotateXor = ST.hasVendorXCryptRot();
  M.HasSBox = ST.hasVendorXCryptSBox();
  M.HasXBox = ST.hasVendorXCryptXBox();
  M.HasMulMod = ST.hasVendorXCryptMulMod();
  M.HasPTLU = ST.hasVendorXCryptPTLU();
  M.HasPTLUX = ST.hasVendorXCryptPTLUX();
  // A kernel's code may not touch the vector registers.
  M.HasVectorPTLU = ST.hasVendorXCryptVPTLU() &&
                    !F.hasFnAttribute(Attribute::NoImplicitFloat);
  M.HasCarrylessMultiply = ST.hasStdExtZbkc() || ST.hasStdExtZbc();
  M.HasMultiply = ST.hasStdExtM();
  M.HasZbkx = ST.hasStdExtZbkx();
  M.HasZknd = ST.hasStdExtZknd();
  M.HasZkne = ST.hasStdExtZkne();
  M.HasZknh = ST.hasStdExtZknh();
  M.HasZksed = ST.hasStdExtZksed();
  M.HasZksh = ST.hasStdExtZksh();
  M.HasZvkned = ST.hasStdExtZvkned() && ST.getRealMinVLen() >= 128 &&
                ST.useRVVForFixedLengthVectors() &&
                !F.hasFnAttribute(Attribute::NoImplicitFloat);
  M.HasZvkb = ST.hasStdExtZvkb();
  M.ConstantTime = ST.cryptoConstantTime();
  M.TrustsArrayBounds = !ST.noCryptoArrayBounds();
  if (!M.Enabled)
    return M;
  M.MayUseFramePointer = mayUseFramePointer(F, ST);
  readTimings(M, ST.getTuneCPU(), TM);
  return M;
}

void llvm::registerRISCVXCryptPasses(PassBuilder &PB,
                                     const RISCVTargetMachine &TM) {
  PB.registerAnalysisRegistrationCallback([&TM](FunctionAnalysisManager &FAM) {
    FAM.registerPass([&TM] {
      return MachineAnalysis(
          [&TM](const Function &F) { return describe(F, TM); });
    });
    FAM.registerPass([] { return LookupAnalysis(); });
    FAM.registerPass([] { return MulModAnalysis(); });
  });

  // Before the variables are promoted, and their names are lost.
  PB.registerPipelineStartEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel) {
        MPM.addPass(DeclarePublicPass());
      });
  // Before the first pass that inlines, moves a call or sinks a store.
  auto Prepare = [](ModulePassManager &MPM, OptimizationLevel) {
    MPM.addPass(KeepOptionsPass());
    MPM.addPass(DeclareEffectsPass());
    // InstCombine would sink a load into the one arm that uses it.
    MPM.addPass(createModuleToFunctionPassAdaptor(RemoveBranchesPass()));
  };
  PB.registerPipelineEarlySimplificationEPCallback(Prepare);
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(Prepare);
  PB.registerPeepholeEPCallback(
      [](FunctionPassManager &FPM, OptimizationLevel) {
        FPM.addPass(PruneEffectsPass());
        FPM.addPass(SimplifyPublicPass());
      });
  if (PassInstrumentationCallbacks *PIC = PB.getPassInstrumentationCallbacks())
    skipLeakingPasses(*PIC, [&TM](const Function &F) {
      return TM.getSubtargetImpl(F)->cryptoConstantTime();
    });

  using Pipeline = ArrayRef<PassBuilder::PipelineElement>;
  PB.registerPipelineParsingCallback(
      [](StringRef Name, FunctionPassManager &PM, Pipeline) {
#define FUNCTION_PASS(NAME, CREATE)                                            \
  if (Name == (NAME)) {                                                        \
    PM.addPass(CREATE);                                                        \
    return true;                                                               \
  }
#include "XCrypt/Transforms/PassRegistry.def"
        return false;
      });
  PB.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &PM, Pipeline) {
#define MODULE_PASS(NAME, CREATE)                                              \
  if (Name == (NAME)) {                                                        \
    PM.addPass(CREATE);                                                        \
    return true;                                                               \
  }
#include "XCrypt/Transforms/PassRegistry.def"
        if (Name == "xcrypt-idioms")
          addIdiomPasses(PM);
        return Name == "xcrypt-idioms";
      });
}

/// Returns whether the passes changed \p M.
static bool runPasses(Module &M, RISCVTargetMachine &TM,
                      function_ref<void(ModulePassManager &)> AddPasses) {
  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassBuilder PB(&TM);
  PB.registerModuleAnalyses(MAM);
  PB.registerFunctionAnalyses(FAM);
  PB.crossRegisterProxies(LAM, FAM, CGAM, MAM);

  ModulePassManager MPM;
  AddPasses(MPM);
  return !MPM.run(M, MAM).areAllPreserved();
}

namespace {

/// Runs the new-style passes from the code generator's legacy pipeline.
class RISCVXCryptIdioms : public ModulePass {
public:
  static char ID;

  RISCVXCryptIdioms() : ModulePass(ID) {}

  StringRef getPassName() const override { return PASS_NAME; }

  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.addRequired<TargetPassConfig>();
  }

  bool runOnModule(Module &M) override {
    auto &TM = getAnalysis<TargetPassConfig>().getTM<RISCVTargetMachine>();
    bool Optimizes =
        TM.getOptLevel() != CodeGenOptLevel::None && !skipModule(M);
    // Constant-time mode holds even if a linker was told not to optimise.
    auto IsSelectedFor = [&](const Function &F) {
      return (Optimizes && isEnabled(F, TM)) ||
             (!F.isDeclaration() &&
              TM.getSubtargetImpl(F)->cryptoConstantTime());
    };
    auto HasTables = [&](const Function &F) {
      return !F.isDeclaration() &&
             TM.getSubtargetImpl(F)->hasVendorXCryptPTLU();
    };

    // Each step has analyses of its own. What scalar evolution answers can
    // depend on what it was asked before, and marking must change no code.
    bool Marks = Optimizes && marksRegions(), Changed = Marks;
    if (Marks)
      runPasses(M, TM, [](ModulePassManager &MPM) {
        MPM.addPass(MarkLoopsPass());
        MPM.addPass(MarkMainPathsPass());
      });
    if (any_of(M, IsSelectedFor)) {
      Changed |= runPasses(M, TM, addIdiomPasses);
      // The loops that fill, copy and wipe tables are new.
      if (Marks)
        runPasses(M, TM,
                  [](ModulePassManager &MPM) { MPM.addPass(MarkLoopsPass()); });
    } else if (any_of(M, HasTables)) {
      Changed |= runPasses(M, TM, [](ModulePassManager &MPM) {
        MPM.addPass(PreserveTablesPass());
      });
    }
    return Changed;
  }
};

} // namespace

char RISCVXCryptIdioms::ID = 0;

INITIALIZE_PASS_BEGIN(RISCVXCryptIdioms, DEBUG_TYPE, PASS_NAME, false, false)
INITIALIZE_PASS_DEPENDENCY(TargetPassConfig)
INITIALIZE_PASS_END(RISCVXCryptIdioms, DEBUG_TYPE, PASS_NAME, false, false)

ModulePass *llvm::createRISCVXCryptIdiomsPass() {
  return new RISCVXCryptIdioms();
}
