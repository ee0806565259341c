//===- KeepOptions.cpp - Options that inlining would drop -----------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A function's options are target features, so the inliner does not put it into
// a caller that lacks them. But it does not look at them for a call that is
// marked alwaysinline, as every call in a `flatten` function is. This pass
// takes that mark off the calls on which an option could be lost. Clang itself
// refuses such a call of an always_inline function.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Machine.h"
#include "XCrypt/Transforms/Passes.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::xcrypt;

static bool losesOptions(const Machine &Callee, const Machine &Caller) {
  return (Callee.IsOptedOut && !Caller.IsOptedOut) ||
         (Callee.ConstantTime && !Caller.ConstantTime) ||
         (!Callee.TrustsArrayBounds && Caller.TrustsArrayBounds);
}

PreservedAnalyses KeepOptionsPass::run(Module &M, ModuleAnalysisManager &MAM) {
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  auto Describe = [&](Function &F) -> const Machine & {
    return FAM.getResult<MachineAnalysis>(F);
  };
  // Clang does not see a call through a pointer, so such a function keeps its
  // mark only on the direct calls.
  bool Changed = false;
  Machine Plain;
  Plain.TrustsArrayBounds = true;
  for (Function &F : M) {
    if (F.isDeclaration() || !F.hasFnAttribute(Attribute::AlwaysInline) ||
        !F.hasAddressTaken() || !losesOptions(Describe(F), Plain))
      continue;
    F.removeFnAttr(Attribute::AlwaysInline);
    for (User *U : F.users())
      if (auto *Call = dyn_cast<CallBase>(U);
          Call && Call->getCalledOperand() == &F)
        Call->addFnAttr(Attribute::AlwaysInline);
    Changed = true;
  }

  SmallVector<CallBase *> Forced;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && Call->getAttributes().hasFnAttr(Attribute::AlwaysInline))
        Forced.push_back(Call);

  // A call through a pointer may yet become a call of any of these.
  Machine AnyTarget = Plain;
  for (Function &F : M) {
    if (Forced.empty() || F.isDeclaration() || !F.hasAddressTaken())
      continue;
    AnyTarget.IsOptedOut |= Describe(F).IsOptedOut;
    AnyTarget.ConstantTime |= Describe(F).ConstantTime;
    AnyTarget.TrustsArrayBounds &= Describe(F).TrustsArrayBounds;
  }

  for (CallBase *Call : Forced) {
    Function *Callee = Call->getCalledFunction();
    if ((Callee && Callee->isDeclaration()) ||
        !losesOptions(Callee ? Describe(*Callee) : AnyTarget,
                      Describe(*Call->getFunction())))
      continue;
    Call->removeFnAttr(Attribute::AlwaysInline);
    Changed = true;
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
