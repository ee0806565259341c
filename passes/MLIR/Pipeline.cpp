//===- Pipeline.cpp - From upstream dialects to the LLVM dialect ----------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every conversion has to agree on the width of an index, and clang does not
// apply its data layout to IR that it did not make. One pipeline derives both
// from its options.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/MLIR/Passes.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVMPass.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

namespace mlir::xcrypt {
#define GEN_PASS_DEF_SETTARGETPASS
#define GEN_PASS_REGISTRATION
#include "XCryptPasses.h.inc"
} // namespace mlir::xcrypt

using namespace mlir;
using namespace mlir::xcrypt;

LogicalResult Features::parse(unsigned Width, ArrayRef<std::string> Names,
                              MLIRContext *Context) {
  if (Width != 32 && Width != 64)
    return emitError(UnknownLoc::get(Context), "xlen must be 32 or 64, not ")
           << Width;
  XLen = Width;

  static constexpr StringRef Known[] = {"full", "burke", "pax",   "none",
                                        "rot",  "sbox",  "xbox",  "mulmod",
                                        "ptlu", "ptlux", "watch", "vptlu"};
  for (StringRef Name : Names)
    if (!llvm::is_contained(Known, Name))
      return emitError(UnknownLoc::get(Context), "unknown ext '")
             << Name << "'; choose from " << ArrayRef(Known);
  auto IsNamed = [&](StringRef Name) {
    return llvm::is_contained(Names, Name);
  };
  bool All = Names.empty() || IsNamed("full") || IsNamed("burke");
  Rot = All || IsNamed("rot");
  XBox = All || IsNamed("xbox");
  MulMod = All || IsNamed("mulmod");
  return success();
}

namespace {

class SetTargetPass : public xcrypt::impl::SetTargetPassBase<SetTargetPass> {
public:
  using SetTargetPassBase::SetTargetPassBase;

  LogicalResult initialize(MLIRContext *Context) override {
    llvm::InitializeAllTargetInfos();
    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
    std::string Name = llvm::Triple::normalize(TripleName), Error;
    const llvm::Target *Target =
        llvm::TargetRegistry::lookupTarget(llvm::Triple(Name), Error);
    if (!Target)
      return emitError(UnknownLoc::get(Context), Error);
    std::unique_ptr<llvm::TargetMachine> TM(Target->createTargetMachine(
        llvm::Triple(Name), /*CPU=*/"", /*Features=*/"", {}, std::nullopt));
    Triple = StringAttr::get(Context, Name);
    Layout = StringAttr::get(Context,
                             TM->createDataLayout().getStringRepresentation());
    return success();
  }

  void runOnOperation() override {
    ModuleOp Module = getOperation();
    Module->setAttr(LLVM::LLVMDialect::getTargetTripleAttrName(), Triple);
    Module->setAttr(LLVM::LLVMDialect::getDataLayoutAttrName(), Layout);
    if (!Tune.empty())
      for (auto Function : Module.getOps<LLVM::LLVMFuncOp>())
        Function.setTuneCpu(StringRef(Tune));
  }

private:
  StringAttr Triple, Layout;
};

struct PipelineOptions : PassPipelineOptions<PipelineOptions> {
  Option<std::string> TripleName{
      *this, "triple", llvm::cl::desc("The target, as given to clang"),
      llvm::cl::init(DefaultTriple)};
  Option<std::string> Tune{*this, "tune",
                           llvm::cl::desc("The core to tune for, as -mtune")};
  ListOption<std::string> Extensions{
      *this, "ext",
      llvm::cl::desc("What will be passed to -mcrypto-ext=; full by default")};
};

} // namespace

static void buildPipeline(OpPassManager &PM, const PipelineOptions &Options) {
  llvm::Triple Triple(Options.TripleName);
  unsigned Width = Triple.isArch32Bit() ? 32 : 64;
  if (Triple.isRISCV())
    PM.addPass(xcrypt::createConvertToLLVMPass(
        {Width, llvm::to_vector(Options.Extensions)}));
  else
    PM.addPass(createExpandPass());
  PM.addPass(memref::createExpandStridedMetadataPass());
  PM.addPass(createLowerAffinePass());
  PM.addPass(createSCFToControlFlowPass());
  PM.addPass(createFinalizeMemRefToLLVMConversionPass(
      {/*useAlignedAlloc=*/false, Width}));
  PM.addPass(
      createConvertFuncToLLVMPass({/*useBarePtrCallConv=*/false, Width}));
  PM.addPass(createArithToLLVMConversionPass({Width}));
  PM.addPass(createConvertControlFlowToLLVMPass({Width}));
  PM.addPass(createConvertIndexToLLVMPass({Width}));
  PM.addPass(createUBToLLVMConversionPass({Width}));
  PM.addPass(createReconcileUnrealizedCastsPass());
  PM.addPass(createSetTargetPass({Options.TripleName, Options.Tune}));
}

void xcrypt::registerPasses() {
  // mlir-opt may load the library both as a dialect and as a pass plugin.
  static PassPipelineRegistration<PipelineOptions> Pipeline(
      "xcrypt-lower-to-llvm",
      "Lower xcrypt, and the upstream dialects around it, to the LLVM dialect",
      buildPipeline);
  registerXCryptPasses();
}
