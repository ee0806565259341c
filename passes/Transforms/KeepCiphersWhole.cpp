//===- KeepCiphersWhole.cpp - No inlining of ciphers at link time ---------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The idiom passes run after link-time inlining. A cipher that has been inlined
// into its mode and its caller by then is harder to read: its block is
// forwarded from the mode's stores byte by byte, and it shares a function, and
// so a tag, with the other direction. The call costs far less than that loses.
//
// A key schedule whose address has become a constant loses too. The address is
// built again in each block, and two directions that differ only in it are
// merged into one with a select for each key.
//
// So a function that holds a cipher's rounds is noinline while the link-time
// optimiser runs, and no longer. Unless it is handed its tables, it is also in
// llvm.compiler.used, and so keeps its parameters. Neither changes any meaning.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Lookups.h"
#include "XCrypt/Analysis/Machine.h"
#include "XCrypt/Transforms/Passes.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace llvm::xcrypt;

static constexpr StringLiteral KeptAttribute = "xcrypt-kept-whole",
                               ListedValue = "listed";
/// Those of one round in a loop, or of four written out.
static constexpr unsigned MinInLoops = 4, MinInAll = 64;

static bool holdsCipher(Function &F, FunctionAnalysisManager &FAM) {
  const std::vector<Lookup> &Lookups = FAM.getResult<LookupAnalysis>(F).Lookups;
  if (Lookups.size() < MinInLoops)
    return false;
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  return Lookups.size() >= MinInAll ||
         count_if(Lookups, [&](const Lookup &L) {
           return LI.getLoopFor(L.Load->getParent());
         }) >= MinInLoops;
}

static bool isHandedTables(Function &F, FunctionAnalysisManager &FAM) {
  return any_of(FAM.getResult<LookupAnalysis>(F).Lookups, [](const Lookup &L) {
    return !L.IsCounter && isa<Argument>(getUnderlyingObject(L.From.Base));
  });
}

PreservedAnalyses KeepCiphersWholePass::run(Module &M,
                                            ModuleAnalysisManager &MAM) {
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  SmallVector<GlobalValue *> Listed;
  for (Function &F : M) {
    if (F.isDeclaration() || F.hasFnAttribute(Attribute::NoInline) ||
        F.hasFnAttribute(Attribute::AlwaysInline))
      continue;
    const Machine &Target = FAM.getResult<MachineAnalysis>(F);
    if (!Target.Enabled || Target.OptForSize || !holdsCipher(F, FAM))
      continue;
    // One whose address is taken may be in the list for good.
    bool IsListed = F.hasLocalLinkage() && !F.use_empty() &&
                    !F.hasAddressTaken() && !isHandedTables(F, FAM);
    F.addFnAttr(Attribute::NoInline);
    F.addFnAttr(KeptAttribute, IsListed ? ListedValue : "");
    if (IsListed)
      Listed.push_back(&F);
  }
  if (Listed.empty())
    return PreservedAnalyses::all();
  appendToCompilerUsed(M, Listed);
  return PreservedAnalyses::none();
}

PreservedAnalyses ReleaseCiphersPass::run(Module &M,
                                          ModuleAnalysisManager &MAM) {
  SmallPtrSet<Constant *, 8> Listed;
  for (Function &F : M)
    if (F.hasFnAttribute(KeptAttribute)) {
      if (F.getFnAttribute(KeptAttribute).getValueAsString() == ListedValue)
        Listed.insert(&F);
      F.removeFnAttr(Attribute::NoInline);
      F.removeFnAttr(KeptAttribute);
    }
  if (Listed.empty())
    return PreservedAnalyses::all();
  removeFromUsedLists(M, [&](Constant *C) { return Listed.contains(C); });
  // The list has kept those whose callers are gone.
  GlobalDCEPass(/*InLTOPostLink=*/true).run(M, MAM);
  return PreservedAnalyses::none();
}
