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
#include "XCrypt/Analysis/Remainders.h"
#include "XCrypt/Analysis/Round.h"
#include "XCrypt/Transforms/Bytes/BytePasses.h"
#include "XCrypt/Transforms/KeepIdioms.h"
#include "XCrypt/Transforms/MarkRegions.h"
#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Utils/RegionMarks.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PrintPasses.h"
#include "llvm/InitializePasses.h"
#include "llvm/MC/MCInstBuilder.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/TargetParser/RISCVTargetParser.h"
#include "llvm/TargetParser/RISCVTuning.h"

#define DEBUG_TYPE "riscv-xcrypt-idioms"
#define PASS_NAME "RISC-V cipher idiom selection"

using namespace llvm;
using namespace llvm::xcrypt;

static bool isEnabled(const Function &F, const RISCVTargetMachine &TM) {
  return !F.isDeclaration() && !F.hasOptNone() &&
         RISCVXCrypt::rewritesIdioms(*TM.getSubtargetImpl(F));
}

/// Reads the timing of a lookup that goes to the data cache, or of any other
/// instruction, if the core's model has it.
static std::optional<Timing> getTiming(unsigned Opcode,
                                       const MCSubtargetInfo &Core,
                                       const MCInstrInfo &MII) {
  const MCSchedModel &Model = Core.getSchedModel();
  if (!Model.hasInstrSchedModel())
    return std::nullopt;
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
  if (!Desc->isValid())
    return std::nullopt;

  Timing T;
  T.Latency = MCSchedModel::computeInstrLatency(Core, *Desc);
  T.Slots = std::max<unsigned>(Desc->NumMicroOps, 1);
  for (const MCWriteProcResEntry &Use : make_range(
           Core.getWriteProcResBegin(Desc), Core.getWriteProcResEnd(Desc))) {
    if (!Use.ReleaseAtCycle)
      continue;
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

static std::unique_ptr<MCSubtargetInfo>
createCore(StringRef Name, const RISCVTargetMachine &TM) {
  const Triple &TT = TM.getTargetTriple();
  return std::unique_ptr<MCSubtargetInfo>(TM.getTarget().createMCSubtargetInfo(
      TT, RISCV::resolveTuneCPU(Name, TT.isArch64Bit()), ""));
}

/// Takes the timings from the model of the core that is tuned for. What that
/// leaves out is as on the cx core of about its width.
static void readTimings(Machine &M, const RISCVSubtarget &ST,
                        const RISCV::Tuning &Tune,
                        const RISCVTargetMachine &TM) {
  const MCInstrInfo &MII = *TM.getMCInstrInfo();
  // Code with XCrypt will run on something like a cx core, so one of those
  // stands in for a processor that has no model.
  std::unique_ptr<const MCSubtargetInfo> StandIn, Nearest;
  if (RISCVXCrypt::hasInstructions(ST) &&
      !ST.getSchedModel().hasInstrSchedModel())
    StandIn = createCore(RISCVXCrypt::getStandInCore(ST), TM);
  const MCSubtargetInfo &Core = StandIn ? *StandIn : ST;
  const MCSchedModel &Model = Core.getSchedModel();
  M.IssueWidth = Model.IssueWidth;
  M.BranchPenalty = Tune.get("branch.taken").value_or(0);

  const std::pair<Op, unsigned> Opcodes[] = {
      {Op::ALU, RISCV::XOR},          {Op::Pack, RISCV::PACK},
      {Op::Rotate, RISCV::RORI},      {Op::RotateXor, RISCV::CX_ROLX},
      {Op::XBox, RISCV::CX_XBOX},     {Op::Load, RISCV::LW},
      {Op::SBox, RISCV::CX_SBOX},     {Op::SBoxA, RISCV::CX_SBOXA_W},
      {Op::Mul32, RISCV::MULW},       {Op::Mul, RISCV::MUL},
      {Op::MulMod, RISCV::CX_MULMOD}, {Op::CarrylessMul, RISCV::CLMUL},
      {Op::Crossbar, RISCV::XPERM8},  {Op::Table, RISCV::CX_PTLU},
      {Op::Cipher, RISCV::SM4ED},     {Op::Hash, RISCV::SHA256SIG0}};
  for (auto [Kind, Opcode] : Opcodes) {
    std::optional<Timing> T = getTiming(Opcode, Core, MII);
    if (!T) {
      if (!Nearest)
        Nearest = createCore(M.IssueWidth == 1  ? "cx-1w"
                             : M.IssueWidth < 4 ? "cx-2w"
                                                : "cx-4w",
                             TM);
      T = getTiming(Opcode, *Nearest, MII);
      // Its units are not the core's own.
      T->Unit += Model.getNumProcResourceKinds();
    }
    M.Timings[Kind] = *T;
  }
  M.Timings[Op::VectorCipher] = getTiming(RISCV::PseudoVAESEM_VV_M1, Core, MII)
                                    .value_or(M.Timings[Op::Cipher]);

  // Only then does a lookup's timing depend on its operands.
  M.HasSBoxCaches =
      Tune.get("sbox_caches")
          .value_or(
              Model.hasInstrSchedModel() &&
              Model.getSchedClassDesc(MII.get(RISCV::CX_SBOX).getSchedClass())
                  ->isVariant());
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
  M.HasWatch = ST.hasVendorXCryptWatch();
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
                !F.hasFnAttribute("interrupt") &&
                !F.hasFnAttribute(Attribute::NoImplicitFloat);
  M.HasZvkb = ST.hasStdExtZvkb();
  M.ConstantTime = ST.cryptoConstantTime();
  M.TrustsArrayBounds = !ST.noCryptoArrayBounds();
  if (!M.Enabled)
    return M;
  M.MayUseFramePointer = mayUseFramePointer(F, ST);
  readTimings(M, ST,
              RISCV::Tuning(F.getFnAttribute("tune-cpu").getValueAsString()),
              TM);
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
  PB.registerPipelineEarlySimplificationEPCallback(
      [=](ModulePassManager &MPM, OptimizationLevel Level, ThinOrFullLTOPhase) {
        Prepare(MPM, Level);
      });
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(Prepare);
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel) {
        MPM.addPass(KeepCiphersWholePass());
      });
  PB.registerFullLinkTimeOptimizationLastEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel) {
        MPM.addPass(ReleaseCiphersPass());
      });
  PB.registerOptimizerEarlyEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel Level, ThinOrFullLTOPhase) {
        if (Level != OptimizationLevel::O0)
          MPM.addPass(SelectRoundsPass(/*IsEarly=*/true));
      });
  PB.registerPeepholeEPCallback(
      [](FunctionPassManager &FPM, OptimizationLevel) {
        FPM.addPass(PruneEffectsPass());
        FPM.addPass(SimplifyPublicPass());
      });
  if (PassInstrumentationCallbacks *PIC =
          PB.getPassInstrumentationCallbacks()) {
    skipLeakingPasses(*PIC, [&TM](const Function &F) {
      return TM.getSubtargetImpl(F)->cryptoConstantTime();
    });
    keepRemainderLoops(*PIC, [&TM](const Function &F) {
      const RISCVSubtarget &ST = *TM.getSubtargetImpl(F);
      return isEnabled(F, TM) && (ST.hasStdExtZbkc() || ST.hasStdExtZbc());
    });
    keepScalarLookups(*PIC, [&TM](const Function &F) {
      const RISCVSubtarget &ST = *TM.getSubtargetImpl(F);
      return isEnabled(F, TM) && ST.hasVInstructions() &&
             (ST.hasVendorXCryptSBox() || ST.hasVendorXCryptPTLU());
    });
    // For -print-after=NAME and -print-pipeline-passes.
    PIC->registerClassToPassNameCallback([PIC] {
#define FUNCTION_PASS(NAME, CREATE)                                            \
  PIC->addClassToPassName(decltype(CREATE)::name(), NAME);
#define MODULE_PASS(NAME, CREATE)                                              \
  PIC->addClassToPassName(decltype(CREATE)::name(), NAME);
#include "XCrypt/Transforms/PassRegistry.def"
    });
  }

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
  // The legacy pass manager sees all of this as one pass. Of the standard
  // instrumentations these only watch; the others would skip passes too.
  PassInstrumentationCallbacks PIC;
  PrintIRInstrumentation PrintIR;
  PrintIR.registerCallbacks(PIC);
  IRChangedPrinter PrintChangedIR(PrintChanged == ChangePrinter::Verbose);
  PrintChangedIR.registerCallbacks(PIC);

  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassBuilder PB(&TM, PipelineTuningOptions(), std::nullopt, &PIC);
  PB.registerModuleAnalyses(MAM);
  PB.registerCGSCCAnalyses(CGAM);
  PB.registerFunctionAnalyses(FAM);
  PB.registerLoopAnalyses(LAM);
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
    for (Function &F : M) {
      if (F.isDeclaration())
        continue;
      const RISCVSubtarget &ST = *TM.getSubtargetImpl(F);
      if (RISCVXCrypt::hasInstructions(ST))
        Changed |= RISCVXCrypt::pinLookupsNearAssembly(F);
      // If a vector is spilt, only vlenb leads from sp to the caller's frame,
      // and the unwinder of GCC 12 aborts on that.
      if (ST.hasVendorXCryptVPTLU() && !F.doesNotThrow() &&
          F.getFnAttribute("frame-pointer").getValueAsString() != "all") {
        F.addFnAttr("frame-pointer", "non-leaf");
        Changed = true;
      }
    }
    return Changed;
  }
};

} // namespace

char RISCVXCryptIdioms::ID = 0;

INITIALIZE_PASS_BEGIN(RISCVXCryptIdioms, DEBUG_TYPE, PASS_NAME, false, false)
INITIALIZE_PASS_DEPENDENCY(TargetPassConfig)
INITIALIZE_PASS_END(RISCVXCryptIdioms, DEBUG_TYPE, PASS_NAME, false, false)

void llvm::insertRISCVXCryptIdiomsPass(TargetPassConfig &Config) {
  // addIRPasses is too late: by then a wide division is a loop with branches.
  const PassInfo *Before = PassRegistry::getPassRegistry()->getPassInfo(
      StringRef("pre-isel-intrinsic-lowering"));
  assert(Before && "the code generator's passes are not registered");
  Config.insertPass(Before->getTypeInfo(), &RISCVXCryptIdioms::ID);
}
