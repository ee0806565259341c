//===- LeakReport.cpp - Warnings of constant-time mode --------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A warning stands at the first leak that its source reaches. Sources with one
// name count as one, and so do those without a name on one line.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/LeakReport.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/ConstantTimeDiagnostic.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::xcrypt;

static bool hasLine(const DebugLoc &Where) { return Where && Where.getLine(); }

/// A load that was moved has lost its line, but what uses it may have one.
static DebugLoc findLine(const Value *V) {
  constexpr unsigned MaxSteps = 4;
  for (unsigned Step = 0; Step != MaxSteps; ++Step) {
    const auto *I = dyn_cast_or_null<Instruction>(V);
    if (!I)
      break;
    if (hasLine(I->getDebugLoc()))
      return I->getDebugLoc();
    V = I->use_empty() ? nullptr : I->user_back();
  }
  return {};
}

static std::string describePlace(const DebugLoc &Where) {
  if (!hasLine(Where))
    return "";
  return (" (" + sys::path::filename(Where->getFilename()) + ":" +
          Twine(Where.getLine()) + ")")
      .str();
}

static StringRef findName(const Value &Source) {
  StringRef Name = getSourceName(Source);
  const auto *Load = dyn_cast<LoadInst>(&Source);
  const NamedMDNode *Members =
      Load ? Load->getModule()->getNamedMetadata(MemberNames) : nullptr;
  if (!Name.empty() || !Members)
    return Name;
  // Structs without a tag of their own share that of their layout.
  for (const MDNode *Member : Members->operands()) {
    if (Member->getOperand(0) != Load->getMetadata(LLVMContext::MD_tbaa))
      continue;
    StringRef Found = cast<MDString>(Member->getOperand(1))->getString();
    if (!Name.empty() && Name != Found)
      return {};
    Name = Found;
  }
  return Name;
}

static std::string describe(const Value &Source) {
  if (StringRef Name = findName(Source); !Name.empty())
    return ("'" + Name + "'").str();
  if (const auto *Arg = dyn_cast<Argument>(&Source))
    return "argument " + utostr(Arg->getArgNo() + 1) + " of '" +
           demangle(Arg->getParent()->getName()) + "'";
  if (const auto *Load = dyn_cast<LoadInst>(&Source))
    if (const auto *GV = dyn_cast<GlobalVariable>(
            getUnderlyingObject(Load->getPointerOperand())))
      return "a value in '" + demangle(GV->getName()) + "'";
  const auto *Call = dyn_cast<CallBase>(&Source);
  return Call && !isa<IntrinsicInst>(Call) ? "the result of a call"
                                           : "a value in memory";
}

DiagnosticLocation LeakReport::locate(const DebugLoc &Where) const {
  return hasLine(Where) ? DiagnosticLocation(Where)
                        : DiagnosticLocation(F.getSubprogram());
}

void LeakReport::warn(StringRef Key, const Twine &Message,
                      const DebugLoc &Where) {
  StringRef Level = F.getFnAttribute(DiagnosticInfoConstantTime::LevelAttribute)
                        .getValueAsString();
  if (Warned.insert(Key).second && Level != "ignored")
    F.getContext().diagnose(DiagnosticInfoConstantTime(
        Level == "error" ? DS_Error : DS_Warning, F, locate(Where),
        "not constant-time: " + Message.str()));
}

static std::string word(const Leak &L, const Twine &Source) {
  return (L.What + " depends on " + Source + (L.Reason.empty() ? "" : "; ") +
          L.Reason)
      .str();
}

void LeakReport::add(const Leak &L, const Value &Source) {
  std::string Name = describe(Source);
  DebugLoc Origin = findLine(&Source);
  std::string Placed = Name + describePlace(Origin);
  StringRef Key = findName(Source).empty() ? Placed : Name;
  if (!Sources.isAssumedPublic(Source))
    warn(Key, word(L, Placed), hasLine(L.Where) ? L.Where : Origin);
  else if (auto [It, IsNew] = IsAssumed.insert(Key); IsNew)
    Assumed.push_back(It->getKey());
}

void LeakReport::add(const Leak &L, const Twine &Source,
                     const DebugLoc &Origin) {
  std::string Placed = Source.str() + describePlace(Origin);
  warn(Placed, word(L, Placed), hasLine(L.Where) ? L.Where : Origin);
}

void LeakReport::addUnchecked(const Twine &What, const DebugLoc &Where) {
  warn(What.str() + describePlace(Where), What + " cannot be checked", Where);
}

/// The operands by which \p I hands values to other code.
static iterator_range<const Use *> getHandedOn(const Instruction &I) {
  // An intrinsic that stores a vector has it first.
  if (isa<StoreInst>(I) || (isa<IntrinsicInst>(I) && I.mayWriteToMemory() &&
                            I.getOperand(0)->getType()->isVectorTy()))
    return {I.op_begin(), I.op_begin() + 1};
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return isa<IntrinsicInst>(Call) || Call->isInlineAsm()
               ? make_range(I.op_end(), I.op_end())
               : Call->args();
  return isa<ReturnInst, InsertValueInst, AtomicRMWInst, AtomicCmpXchgInst>(I)
             ? I.operands()
             : make_range(I.op_end(), I.op_end());
}

/// The integers that may hold an address, and so be read back as pointers.
static DenseSet<const Value *> findAddresses(const Function &F) {
  DenseSet<const Value *> Addresses;
  // Definitions first, so that a difference of two addresses is seen as one.
  SmallVector<const Instruction *> Worklist;
  for (const BasicBlock *BB : post_order(&F))
    append_range(Worklist, make_pointer_range(reverse(*BB)));
  auto IsAddress = [&](const Value *V) {
    const auto *Sum = dyn_cast<ConstantExpr>(V);
    return isa<PtrToIntOperator>(V) || Addresses.contains(V) ||
           (Sum && isa<PtrToIntOperator>(Sum->getOperand(0)));
  };
  while (!Worklist.empty()) {
    const Instruction *I = Worklist.pop_back_val();
    bool Holds = false;
    if (I->getOpcode() == Instruction::Sub)
      Holds = IsAddress(I->getOperand(0)) && !IsAddress(I->getOperand(1));
    else if (I->getOpcode() == Instruction::Add || I->isBitwiseLogicOp() ||
             isa<PHINode, SelectInst, FreezeInst, InsertElementInst,
                 ShuffleVectorInst, ExtractElementInst>(I))
      Holds = any_of(I->operand_values(), IsAddress);
    if ((Holds || isa<PtrToIntInst>(I)) && Addresses.insert(I).second)
      for (const User *U : I->users())
        if (cast<Instruction>(U)->getOpcode() != Instruction::Sub)
          Worklist.push_back(cast<Instruction>(U));
  }
  return Addresses;
}

void LeakReport::addEscapingPointers() {
  DenseSet<const Value *> Visited, Addresses = findAddresses(F);
  for (const Instruction &I : instructions(F)) {
    for (const Value *V : getHandedOn(I)) {
      if (!V->getType()->isPtrOrPtrVectorTy() && !Addresses.contains(V))
        continue;
      Leak L{isa<StoreInst>(I) ? "a pointer that is stored"
                               : "a pointer that is passed on",
             I.getDebugLoc()};
      forEachDataSource(V, Visited,
                        [&](const Value &Source) { add(L, Source); });
    }
  }
}

void LeakReport::reportAssumptions() const {
  if (Assumed.empty() ||
      F.hasFnAttribute(DiagnosticInfoConstantTime::NoRemarkAttribute))
    return;
  bool IsOne = Assumed.size() == 1;
  F.getContext().diagnose(DiagnosticInfoConstantTime(
      DS_Remark, F, locate({}),
      "assumes that " + join(Assumed, ", ") +
          (IsOne ? " is public, as it bounds" : " are public, as they bound") +
          " a loop or a copy"));
}
