//===- Forwarding.cpp - Handing a call on to a copy -----------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The whole function is copied, so nothing in it may have to exist, or to run,
// only once.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Utils/Forwarding.h"
#include "XCrypt/Analysis/DataSources.h"
#include "XCrypt/Analysis/TableUse.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::xcrypt;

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

bool xcrypt::canForwardCalls(const Function &F) {
  return !doublesFrame(F) && !F.isVarArg() &&
         F.getCallingConv() <= CallingConv::Fast && !isInterruptHandler(F) &&
         !isInstrumented(F) && !F.hasPrefixData() && !F.hasPrologueData() &&
         none_of(F.args(),
                 [](const Argument &A) {
                   return A.hasPassPointeeByValueCopyAttr();
                 }) &&
         none_of(instructions(F), belongsToItsFunction);
}

/// A region's own check and fill leave the tables as any call might. A store to
/// the frame counts: nothing would wipe what it wrote, or restore from it.
static bool hasEffect(const Instruction &I) {
  // A pure callee may yet get tables of its own.
  if (isa<CallBase>(I) && !isa<IntrinsicInst>(I) && !isPublicMarker(I))
    return true;
  return I.mayHaveSideEffects() && !isAssumeLikeIntrinsic(&I) &&
         !I.hasMetadata(RegionCheckMetadata);
}

std::optional<unsigned> xcrypt::countRepeated(const Instruction &At) {
  unsigned Count = 0;
  auto Add = [&](auto Instructions) {
    return none_of(Instructions, [&](const Instruction &I) {
      Count += !I.isDebugOrPseudoInst();
      return hasEffect(I);
    });
  };
  if (!Add(make_range(At.getParent()->begin(), At.getIterator())))
    return std::nullopt;
  df_iterator_default_set<const BasicBlock *> Seen;
  for (const BasicBlock *From : predecessors(At.getParent()))
    for (const BasicBlock *BB : inverse_depth_first_ext(From, Seen))
      if (!Add(make_range(BB->begin(), BB->end())))
        return std::nullopt;
  return Count;
}

Function &xcrypt::cloneForForwarding(Function &F, StringRef Suffix) {
  ValueToValueMapTy Copies;
  Function *Copy = CloneFunction(&F, Copies);
  Copy->setName(F.getName() + Suffix);
  Copy->setLinkage(GlobalValue::InternalLinkage);
  Copy->setComdat(F.getComdat());
  return *Copy;
}

CallInst *xcrypt::addForwardingCall(Function &F, Function &To, StringRef Name) {
  IRBuilder<> B(BasicBlock::Create(F.getContext(), Name, &F));
  if (DISubprogram *Scope = F.getSubprogram())
    B.SetCurrentDebugLocation(DILocation::get(F.getContext(), 0, 0, Scope));
  CallInst *Call =
      B.CreateCall(&To, to_vector_of<Value *>(make_pointer_range(F.args())));
  Call->setAttributes(F.getAttributes().removeFnAttributes(F.getContext()));
  Call->setCallingConv(F.getCallingConv());
  Call->setTailCall();
  B.CreateRet(Call->getType()->isVoidTy() ? nullptr : Call);
  return Call;
}
