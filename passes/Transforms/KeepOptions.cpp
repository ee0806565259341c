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
  auto IsForced = [](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    return Call && Call->getAttributes().hasFnAttr(Attribute::AlwaysInline);
  };
  if (none_of(M, [&](Function &F) {
        return (F.hasFnAttribute(Attribute::AlwaysInline) &&
                F.hasAddressTaken()) ||
               any_of(instructions(F), IsForced);
      }))
    return PreservedAnalyses::all();

  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  auto Describe = [&](Function &F) -> const Machine & {
    return FAM.getResult<MachineAnalysis>(F);
  };
  // The options that all functions have, and those that any has that a call
  // through a pointer may yet turn out to reach.
  Machine All, Any;
  All.IsOptedOut = All.ConstantTime = Any.TrustsArrayBounds = true;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    All.IsOptedOut &= Describe(F).IsOptedOut;
    All.ConstantTime &= Describe(F).ConstantTime;
    All.TrustsArrayBounds |= Describe(F).TrustsArrayBounds;
    if (!F.hasAddressTaken())
      continue;
    Any.IsOptedOut |= Describe(F).IsOptedOut;
    Any.ConstantTime |= Describe(F).ConstantTime;
    Any.TrustsArrayBounds &= Describe(F).TrustsArrayBounds;
  }

  // Clang does not see a call through a pointer, so such a function keeps its
  // mark only on the direct calls.
  bool Changed = false;
  for (Function &F : M) {
    if (F.isDeclaration() || !F.hasFnAttribute(Attribute::AlwaysInline) ||
        !F.hasAddressTaken() || !losesOptions(Describe(F), All))
      continue;
    F.removeFnAttr(Attribute::AlwaysInline);
    for (User *U : F.users())
      if (auto *Call = dyn_cast<CallBase>(U);
          Call && Call->getCalledOperand() == &F)
        Call->addFnAttr(Attribute::AlwaysInline);
    Changed = true;
  }

  for (Function &F : M) {
    for (Instruction &I : instructions(F)) {
      if (!IsForced(I))
        continue;
      auto *Call = cast<CallBase>(&I);
      Function *Callee = Call->getCalledFunction();
      if ((Callee && Callee->isDeclaration()) ||
          !losesOptions(Callee ? Describe(*Callee) : Any, Describe(F)))
        continue;
      Call->removeFnAttr(Attribute::AlwaysInline);
      Changed = true;
    }
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
