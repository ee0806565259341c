//===- DeclareEffects.cpp - Hidden state, shown to the optimiser ----------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The builtins depend on state that the optimiser cannot see by itself. This
// pass runs before it, and changes only modules that use those builtins.
//
// Tables. The code generator may give any function a fill, so no call is pure.
// If one were taken for pure, it could sink between a check and a read:
//
//   y = cipher(x);  if (cx_ptlchk(tag)) refill();  cx_ptlu(y, ...);
//
// So each function and each call is said to write inaccessible memory, and an
// llvm.sideeffect in each body keeps LLVM from inferring otherwise.
//
// S-box caches. A cx.sboxsync reads every table, but LLVM lets no call read a
// local or restrict object that has not escaped, nor a sync in a callee. A
// fence orders those too, and for a single thread it is no instruction.
//
// The watch. A check or a tagging reads the watched memory in the same way.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/TableUse.h"
#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsXCrypt.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::xcrypt;

static constexpr char MarkerMetadata[] = "may.fill.tables";
static constexpr char FenceMetadata[] = "may.sync";

static bool isMarker(const Instruction &I) {
  return isa<IntrinsicInst>(I) && I.hasMetadata(MarkerMetadata);
}

static void addMarker(Function &F) {
  BasicBlock &Entry = F.getEntryBlock();
  if (F.hasFnAttribute(Attribute::Naked) || any_of(Entry, isMarker))
    return;
  IRBuilder<>(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca())
      .CreateIntrinsic(Intrinsic::sideeffect, {})
      ->setMetadata(MarkerMetadata, MDNode::get(F.getContext(), {}));
}

static void declareTableWrites(Module &M) {
  SmallPtrSet<Function *, 16> Harmless;
  for (Function &F : M)
    if (F.isIntrinsic() || (F.isDeclaration() && isLibraryRoutine(F)))
      Harmless.insert(&F);

  for (Function &F : M) {
    if (Harmless.contains(&F))
      continue;
    allowTableWrites(F);
    if (!F.isDeclaration())
      addMarker(F);
    // Otherwise a link would infer the C library's attributes anew.
    else if (F.hasFnAttribute(Attribute::Memory) &&
             !F.hasFnAttribute(Attribute::AllocKind))
      F.addFnAttr(Attribute::NoBuiltin);
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && !Call->isInlineAsm() &&
          !Harmless.contains(Call->getCalledFunction()))
        allowTableWrites(*Call);
  }
}

static bool isSync(const Instruction &I) {
  const auto *II = dyn_cast<IntrinsicInst>(&I);
  if (!II)
    return false;
  if (II->getIntrinsicID() == Intrinsic::xcrypt_sboxsync)
    return true;
  return is_contained({Intrinsic::xcrypt_ptlchk, Intrinsic::xcrypt_ptltag},
                      II->getIntrinsicID()) &&
         I.getModule()->getFunction(Intrinsic::getNameNoUnnamedTypes(
             Intrinsic::xcrypt_ptlwatch, II->getArgOperand(0)->getType()));
}

static bool usesCaches(const Instruction &I) {
  const auto *II = dyn_cast<IntrinsicInst>(&I);
  // Of the lookups, only an unaliased one captures its table.
  return isSync(I) ||
         (II &&
          II->getCalledFunction()->getName().starts_with("llvm.xcrypt.sbox") &&
          !II->doesNotCapture(0));
}

/// Puts a fence before each sync, and before each call that may lead to one.
static void fenceSyncs(Module &M) {
  SmallSetVector<Instruction *, 16> MaySync;
  SmallPtrSet<const Function *, 16> Unknown, Syncing;
  for (Function &F : M)
    if (!F.isIntrinsic() && !F.hasExactDefinition() && !isLibraryRoutine(F))
      Unknown.insert(&F);
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I); Call && !Call->isInlineAsm())
        if (Function *Callee = Call->getCalledFunction();
            !Callee || isSync(I) || Unknown.contains(Callee))
          MaySync.insert(Call);

  for (unsigned Next = 0; Next != MaySync.size(); ++Next) {
    Instruction *Call = MaySync[Next];
    if (!isa_and_nonnull<FenceInst>(Call->getPrevNode()))
      IRBuilder<>(Call)
          .CreateFence(AtomicOrdering::SequentiallyConsistent,
                       SyncScope::SingleThread)
          ->setMetadata(FenceMetadata, MDNode::get(M.getContext(), {}));
    if (Syncing.insert(Call->getFunction()).second)
      for (User *U : Call->getFunction()->users())
        if (auto *Caller = dyn_cast<CallBase>(U))
          MaySync.insert(Caller);
  }
}

PreservedAnalyses DeclareEffectsPass::run(Module &M, ModuleAnalysisManager &) {
  auto Has = [&](auto Predicate) {
    return any_of(
        M, [&](Function &F) { return any_of(instructions(F), Predicate); });
  };
  bool HasCaches = Has(usesCaches), HasTables = Has(usesTables);
  if (HasCaches)
    fenceSyncs(M);
  if (HasTables)
    declareTableWrites(M);
  return HasCaches || HasTables ? PreservedAnalyses::none()
                                : PreservedAnalyses::all();
}

/// Whether a call or a sync comes before the next fence. The call that a fence
/// was made for may have sunk into the next block.
static bool leadsToCall(Instruction *From, bool FollowsEdges = true) {
  for (Instruction &I :
       make_range(From->getIterator(), From->getParent()->end())) {
    if (isa<FenceInst>(I))
      return false;
    if (const auto *Call = dyn_cast<CallBase>(&I);
        isSync(I) ||
        (Call && !isa<IntrinsicInst>(Call) && !Call->isInlineAsm()))
      return true;
  }
  return FollowsEdges &&
         any_of(successors(From->getParent()), [](BasicBlock *BB) {
           return leadsToCall(&BB->front(), /*FollowsEdges=*/false);
         });
}

PreservedAnalyses PruneEffectsPass::run(Function &F,
                                        FunctionAnalysisManager &) {
  auto Own = find_if(F.getEntryBlock(), isMarker);
  bool HasOwn = Own != F.getEntryBlock().end(), Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    // An inlined callee brings fences of its own, where it needs them.
    if (isa<FenceInst>(I)
            ? I.hasMetadata(FenceMetadata) && !leadsToCall(I.getNextNode())
            : HasOwn && &I != &*Own && isMarker(I)) {
      I.eraseFromParent();
      Changed = true;
    }
  }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
