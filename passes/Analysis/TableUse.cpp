//===- TableUse.cpp - Where the on-chip tables are taken ------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The contents are live before an instruction that reads, adds to or tags them.
// A check needs them only to agree with an earlier table instruction: if it is
// the first since a call, the program is ready for a miss.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/TableUse.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsXCrypt.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/RuntimeLibcalls.h"

using namespace llvm;
using namespace llvm::xcrypt;

bool xcrypt::usesTables(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return false;
  if (const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand())) {
    StringRef Text = Asm->getAsmString();
    return Text.contains_insensitive("cx.ptl") ||
           Text.contains_insensitive("cx.vptl");
  }
  return is_contained({Intrinsic::xcrypt_ptlu, Intrinsic::xcrypt_ptlus,
                       Intrinsic::xcrypt_ptlux, Intrinsic::xcrypt_vptlu,
                       Intrinsic::xcrypt_vptlux, Intrinsic::xcrypt_ptlw,
                       Intrinsic::xcrypt_ptlchk, Intrinsic::xcrypt_ptltag,
                       Intrinsic::xcrypt_ptlclr, Intrinsic::xcrypt_ptlwatch,
                       Intrinsic::xcrypt_ptlpin, Intrinsic::xcrypt_ptlunpin},
                      Call->getIntrinsicID());
}

bool xcrypt::isInterruptHandler(const Function &F) {
  return F.hasFnAttribute("interrupt");
}

static bool namesRoutine(const GlobalValue &Symbol) {
  if (Symbol.hasLocalLinkage())
    return false;
  // LLVM's list for RISC-V lacks these.
  if (is_contained({"sincos", "sincosf", "sincosl"}, Symbol.getName()))
    return true;
  Triple Target(Symbol.getParent()->getTargetTriple());
  if (RTLIB::RuntimeLibcallsInfo(Target).getSupportedLibcallImpl(
          Symbol.getName()) != RTLIB::Unsupported)
    return true;
  // The function's own options may have turned this knowledge off, as a C
  // library's do, but its callers' have not.
  TargetLibraryInfoImpl Hosted(Target);
  LibFunc Known;
  return Hosted.getLibFunc(Symbol.getName(), Known) &&
         TargetLibraryInfo(Hosted).hasOptimizedCodeGen(Known);
}

bool xcrypt::isLibraryRoutine(const Function &F) {
  return namesRoutine(F) ||
         (!F.isDeclaration() && any_of(F.users(), [](const User *U) {
           return isa<GlobalAlias>(U) && namesRoutine(*cast<GlobalAlias>(U));
         }));
}

/// Whether the source has \p Call, and has it here. The optimiser may have
/// moved one that does not write the tables. Clang and the sanitizers add calls
/// of names that C reserves.
static bool isSourceCall(const CallBase &Call) {
  StringRef Name = Call.getCalledOperand()->getName();
  return !isa<IntrinsicInst>(Call) && !Call.isInlineAsm() &&
         !Call.hasMetadata(LLVMContext::MD_nosanitize) &&
         (!Name.starts_with("_") || Name.starts_with("_Z")) &&
         isModSet(
             Call.getMemoryEffects().getModRef(IRMemLocation::InaccessibleMem));
}

TableUse::Event TableUse::classify(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return Event::None;
  switch (Call->getIntrinsicID()) {
  case Intrinsic::xcrypt_ptlchk:
  case Intrinsic::xcrypt_ptlpin:
    // A region starts only where a call could have stood.
    return I.hasMetadata(RegionCheckMetadata) ? Event::Call : Event::Check;
  case Intrinsic::xcrypt_ptlclr:
    return Event::Clear;
  default:
    if (usesTables(I))
      return Event::Access;
    return isSourceCall(*Call) ? Event::Call : Event::None;
  }
}

template <typename Range>
TableUse::Event TableUse::getFirstEvent(Range &&Instructions) {
  for (const Instruction &I : Instructions)
    if (Event E = classify(I); E != Event::None)
      return E;
  return Event::None;
}

TableUse::TableUse(Function &F) {
  if (isInterruptHandler(F))
    Everywhere = "an interrupt handler has to leave the tables as they are";
  else if (isLibraryRoutine(F))
    Everywhere = "the compiler may call this library function anywhere";

  Blocks Quiet;
  SmallVector<const BasicBlock *> EndInUse, StartWithAccess, StartWithCheck;
  for (BasicBlock &BB : F) {
    Event First = getFirstEvent(BB);
    if (First == Event::None) {
      Quiet.insert(&BB);
      continue;
    }
    if (First == Event::Access)
      StartWithAccess.push_back(&BB);
    else if (First == Event::Check)
      StartWithCheck.push_back(&BB);
    if (getFirstEvent(reverse(BB)) != Event::Call)
      EndInUse.push_back(&BB);
    for (Instruction &I : BB)
      if (auto *Call = dyn_cast<CallBase>(&I);
          classify(I) == Event::Check ||
          (Call && Call->getIntrinsicID() == Intrinsic::xcrypt_ptltag))
        TaggingCalls.push_back(Call);
  }

  auto Spread = [&](SmallVectorImpl<const BasicBlock *> &Worklist,
                    Blocks &Reached, auto GetNeighbours) {
    while (!Worklist.empty())
      for (const BasicBlock *BB : GetNeighbours(Worklist.pop_back_val()))
        if (Reached.insert(BB).second && Quiet.contains(BB))
          Worklist.push_back(BB);
  };
  auto Backward = [](const BasicBlock *BB) { return predecessors(BB); };
  Spread(EndInUse, AfterUse, [](auto *BB) { return successors(BB); });
  Spread(StartWithAccess, BeforeAccess, Backward);
  Spread(StartWithCheck, BeforeCheck, Backward);
}

std::optional<StringRef>
TableUse::getReasonToKeep(const Instruction &At) const {
  if (Everywhere)
    return Everywhere;
  const BasicBlock *BB = At.getParent();
  Event Next = getFirstEvent(make_range(At.getIterator(), BB->end()));
  auto IsNext = [&](Event E, const Blocks &Before) {
    return Next == Event::None ? Before.contains(BB) : Next == E;
  };
  auto FollowsUse = [&] {
    Event Last =
        getFirstEvent(reverse(make_range(BB->begin(), At.getIterator())));
    return Last == Event::None ? AfterUse.contains(BB) : Last != Event::Call;
  };
  if (IsNext(Event::Access, BeforeAccess) ||
      (IsNext(Event::Check, BeforeCheck) && FollowsUse()))
    return "the function's own table instructions still need the tables";
  return std::nullopt;
}
