//===- SplitLongPaths.cpp - Short calls stay cheap ------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The version of a loop that runs on private tables needs registers and stack,
// and a function pays for those on entry even when a short call takes the other
// version. So the long path moves to a copy of the function:
//
//   f(args) { start;  if (many trips) return f.long(args);  the plain loop }
//
// Legality: the copy starts again from the top, so what comes before the test
// must have no side effect. The whole function is copied, so nothing in it may
// have to exist, or to run, only once.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/DataSources.h"
#include "XCrypt/Analysis/TableUse.h"
#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Utils/LoopGate.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

#define DEBUG_TYPE "xcrypt-split-long"

using namespace llvm;
using namespace llvm::xcrypt;

ALWAYS_ENABLED_STATISTIC(NumLongPathsSplit,
                         "Long paths moved to a function of their own");

/// Instructions that a long call may execute twice.
static constexpr unsigned MaxRepeated = 256;

static bool belongsToItsFunction(const Instruction &I) {
  if (I.getParent()->hasAddressTaken())
    return true;
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return false;
  // Any assembly but an empty barrier may define a symbol.
  if (const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand()))
    return !StringRef(Asm->getAsmString()).trim().empty() && !isPublicMarker(I);
  return Call->cannotDuplicate() ||
         is_contained({Intrinsic::returnaddress, Intrinsic::frameaddress,
                       Intrinsic::addressofreturnaddress,
                       Intrinsic::eh_dwarf_cfa, Intrinsic::localescape,
                       Intrinsic::experimental_stackmap},
                      Call->getIntrinsicID());
}

/// The code generator gives each such function a hook, which would run twice.
static bool isInstrumented(const Function &F) {
  return any_of(ArrayRef<StringRef>{"instrument-function-entry-inlined",
                                    "instrument-function-exit-inlined",
                                    "patchable-function-entry"},
                [&](StringRef Name) { return F.hasFnAttribute(Name); });
}

/// Unless the call is a tail call, the caller's frame stays under the copy's.
static bool doublesFrame(const Function &F) {
  constexpr unsigned NumArgumentRegisters = 8;
  const DataLayout &DL = F.getDataLayout();
  uint64_t Registers = 0;
  for (const Argument &A : F.args())
    Registers += divideCeil(DL.getTypeStoreSize(A.getType()).getKnownMinValue(),
                            DL.getPointerSize());
  return any_of(F.getEntryBlock(), IsaPred<AllocaInst>) &&
         (Registers > NumArgumentRegisters || F.hasStructRetAttr() ||
          F.getFnAttribute("disable-tail-calls").getValueAsBool());
}

static bool canForwardCalls(const Function &F) {
  return !doublesFrame(F) && !F.isVarArg() &&
         F.getCallingConv() <= CallingConv::Fast && !isInterruptHandler(F) &&
         !isInstrumented(F) && !F.hasPrefixData() && !F.hasPrologueData() &&
         none_of(F.args(),
                 [](const Argument &A) {
                   return A.hasPassPointeeByValueCopyAttr();
                 }) &&
         none_of(instructions(F), belongsToItsFunction);
}

static bool canStartAgain(BasicBlock *Test) {
  std::optional<BlockSet> Before =
      getBlocksBetween(&Test->getParent()->getEntryBlock(), {Test});
  if (!Before)
    return false;
  unsigned Count = 0;
  for (BasicBlock *BB : *Before)
    for (Instruction &I : BB->instructionsWithoutDebug())
      if (++Count > MaxRepeated ||
          (I.mayHaveSideEffects() && !isAssumeLikeIntrinsic(&I)))
        return false;
  return true;
}

static void moveLongPath(Function &F, BranchInst *Test) {
  ++NumLongPathsSplit;
  ValueToValueMapTy Copies;
  Function *Long = CloneFunction(&F, Copies);
  Long->setName(F.getName() + ".long");
  Long->setLinkage(GlobalValue::InternalLinkage);
  Long->setComdat(F.getComdat());

  BasicBlock *Forward = BasicBlock::Create(F.getContext(), "long", &F);
  IRBuilder<> B(Forward);
  if (DISubprogram *Scope = F.getSubprogram())
    B.SetCurrentDebugLocation(DILocation::get(F.getContext(), 0, 0, Scope));
  CallInst *Call =
      B.CreateCall(Long, to_vector_of<Value *>(make_pointer_range(F.args())));
  Call->setAttributes(F.getAttributes().removeFnAttributes(F.getContext()));
  Call->setCallingConv(F.getCallingConv());
  Call->setTailCall();
  B.CreateRet(Call->getType()->isVoidTy() ? nullptr : Call);

  Test->getSuccessor(0)->removePredecessor(Test->getParent());
  Test->setSuccessor(0, Forward);
  EliminateUnreachableBlocks(F);
  SmallVector<WeakTrackingVH> Unused;
  for (Instruction &I : instructions(F))
    if (I.use_empty())
      Unused.emplace_back(&I);
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
}

PreservedAnalyses SplitLongPathsPass::run(Module &M, ModuleAnalysisManager &) {
  SmallVector<BranchInst *> Tests;
  unsigned Kind = M.getMDKindID(LoopGate::LongPathMetadata);
  for (Function &F : M) {
    auto It = find_if(F, [=](BasicBlock &BB) {
      return BB.getTerminator()->hasMetadata(Kind) && canStartAgain(&BB);
    });
    if (It != F.end() && canForwardCalls(F))
      Tests.push_back(cast<BranchInst>(It->getTerminator()));
  }
  for (BranchInst *Test : Tests)
    moveLongPath(*Test->getFunction(), Test);
  return Tests.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
