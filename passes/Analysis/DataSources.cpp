//===- DataSources.cpp - Which values may be secret -----------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Only the flow of values is followed. A branch on data is itself reported, so
// what depends on which way it went does not have to be.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/DataSources.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsXCrypt.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

bool xcrypt::isPublicMarker(const Value &V) {
  const auto *Call = dyn_cast<CallInst>(&V);
  return Call && Call->isInlineAsm() &&
         cast<InlineAsm>(Call->getCalledOperand())->getAsmString() ==
             PublicMarker;
}

bool xcrypt::pointsToConstant(const Value *Pointer) {
  SmallVector<const Value *, 2> Objects;
  getUnderlyingObjects(Pointer, Objects);
  return all_of(Objects, [](const Value *Object) {
    const auto *GV = dyn_cast<GlobalVariable>(Object);
    return GV && GV->isConstant();
  });
}

static bool isRealCall(const Value &V) {
  const auto *Call = dyn_cast<CallBase>(&V);
  return Call && !isa<IntrinsicInst>(Call) && !Call->isInlineAsm();
}

bool xcrypt::isDataSource(const Value &V) {
  if (V.getType()->isPtrOrPtrVectorTy() || V.getType()->isVoidTy())
    return false;
  if (const auto *Load = dyn_cast<LoadInst>(&V))
    return !pointsToConstant(Load->getPointerOperand());
  if (const auto *II = dyn_cast<IntrinsicInst>(&V))
    return II->mayReadFromMemory() &&
           II->getIntrinsicID() != Intrinsic::xcrypt_ptlchk;
  return isa<Argument, AtomicRMWInst, AtomicCmpXchgInst, VAArgInst>(V) ||
         isRealCall(V);
}

/// Whether \p I's result is data if an operand is.
static bool passesData(const Instruction &I) {
  return !isRealCall(I) && !isPublicMarker(I);
}

void xcrypt::forEachDataSource(const Value *V, DenseSet<const Value *> &Visited,
                               function_ref<void(const Value &)> Visit) {
  SmallVector<const Value *> Worklist{V};
  while (!Worklist.empty()) {
    V = Worklist.pop_back_val();
    if (!isa<Instruction, Argument>(V) || !Visited.insert(V).second)
      continue;
    if (isDataSource(*V))
      Visit(*V);
    // Data in a load's address is reported at the load.
    if (const auto *I = dyn_cast<Instruction>(V);
        I && passesData(*I) && !isa<LoadInst>(I))
      append_range(Worklist, I->operand_values());
  }
}

StringRef xcrypt::getSourceName(const Value &V) {
  if (const auto *Arg = dyn_cast<Argument>(&V))
    return Arg->getParent()
        ->getAttributes()
        .getParamAttr(Arg->getArgNo(), SourceNameAttribute)
        .getValueAsString();
  if (const MDNode *Notes =
          cast<Instruction>(V).getMetadata(LLVMContext::MD_annotation))
    for (const MDOperand &Note : Notes->operands())
      if (const auto *Text = dyn_cast<MDString>(Note))
        if (StringRef Name = Text->getString();
            Name.consume_front(SourceNamePrefix))
          return Name;
  return {};
}

DataSources::Place DataSources::getPlace(const Value &Source) {
  const auto *Load = dyn_cast<LoadInst>(&Source);
  if (!Load)
    return {&Source, 0};
  Place P;
  P.first = GetPointerBaseWithConstantOffset(Load->getPointerOperand(),
                                             P.second, Load->getDataLayout());
  return P;
}

bool DataSources::isAssumedPublic(const Value &Source) const {
  return Assumed.contains(getPlace(Source));
}

void DataSources::assumePublic(const Value *Bound) {
  forEachDataSource(Bound, InBounds, [&](const Value &Source) {
    Assumed.insert(getPlace(Source));
  });
}

/// The elements that a vectorised loop takes in this trip.
static bool isVectorStep(const Value *V) {
  return match(V, m_Intrinsic<Intrinsic::experimental_get_vector_length>());
}

/// Whether \p I can be part of counting, as shifts and xors cannot.
static bool isCounting(const Instruction &I, const Loop &L) {
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return L.isLoopInvariant(
        Load->getPointerOperand()->stripInBoundsConstantOffsets());
  // These narrow a counter, or round it.
  if (match(&I, m_And(m_Value(), m_ConstantInt())) ||
      match(&I, m_DisjointOr(m_Value(), m_ConstantInt())))
    return true;
  return isa<PHINode, CastInst, GetElementPtrInst, ICmpInst, SelectInst,
             FreezeInst, ExtractValueInst, MinMaxIntrinsic, BinaryOpIntrinsic>(
             I) ||
         isPublicMarker(I) || isVectorStep(&I) ||
         match(&I, m_Add(m_Value(), m_Value())) ||
         match(&I, m_Sub(m_Value(), m_Value()));
}

/// Whether \p Test compares a counter of \p L: a value that moves by constant
/// steps, or by steps with a constant limit.
static bool testsCounter(const Value *Test, const Loop &L) {
  // A test that is further from its counter is unlikely to be a bound.
  constexpr unsigned MaxValues = 64;
  SmallSetVector<const Value *, 16> Slice;
  Slice.insert(Test);
  auto IsFixed = [](const Value *V) {
    return isa<ConstantInt>(V) || match(V, m_VScale()) ||
           match(V, m_BinOp(m_VScale(), m_ConstantInt()));
  };
  bool HasPhi = false, HasStep = false;
  for (unsigned Next = 0; Next != Slice.size(); ++Next) {
    const auto *I = dyn_cast<Instruction>(Slice[Next]);
    if (!I || !L.contains(I))
      continue;
    if (Slice.size() > MaxValues || !isCounting(*I, L))
      return false;
    if (isa<LoadInst>(I))
      continue;
    HasPhi |= isa<PHINode>(I);
    HasStep |= !isa<PHINode, ICmpInst>(I) &&
               I->getOpcode() != Instruction::And &&
               any_of(I->operand_values(), IsFixed);
    Slice.insert(I->value_op_begin(), I->value_op_end());
  }
  return HasPhi && HasStep;
}

void DataSources::assumeBoundsPublic(const Loop &L) {
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  SmallSetVector<Value *, 8> Tests;
  for (BasicBlock *BB : Exiting)
    if (auto *Branch = dyn_cast<BranchInst>(BB->getTerminator()))
      Tests.insert(Branch->getCondition());

  for (unsigned Next = 0; Next != Tests.size(); ++Next) {
    Value *A, *B;
    if (match(Tests[Next], m_LogicalOp(m_Value(A), m_Value(B)))) {
      Tests.insert(A);
      Tests.insert(B);
    } else if (testsCounter(Tests[Next], L)) {
      assumePublic(Tests[Next]);
    }
  }
}

DataSources::DataSources(Function &F) {
  DominatorTree DT(F);
  LoopInfo LI(DT);
  for (const Loop *L : LI.getLoopsInPreorder())
    assumeBoundsPublic(*L);
  for (const Instruction &I : instructions(F))
    if (const auto *Copy = dyn_cast<MemIntrinsic>(&I))
      assumePublic(Copy->getLength());

  SmallVector<const Value *> Worklist;
  auto AddIfSource = [&](const Value &V) {
    if (isDataSource(V) && !isAssumedPublic(V) && Data.insert(&V).second)
      Worklist.push_back(&V);
  };
  for_each(F.args(), AddIfSource);
  for_each(instructions(F), AddIfSource);
  while (!Worklist.empty())
    for (const User *U : Worklist.pop_back_val()->users())
      if (passesData(*cast<Instruction>(U)) && Data.insert(U).second)
        Worklist.push_back(U);
}

PreservedAnalyses DataSourcesPrinterPass::run(Function &F,
                                              FunctionAnalysisManager &) {
  DataSources Sources(F);
  OS << "Sources of data in " << F.getName() << ":\n";
  auto Print = [&](const Value &V) {
    if (!isDataSource(V))
      return;
    OS << "  ";
    V.printAsOperand(OS, /*PrintType=*/false);
    OS << (Sources.isAssumedPublic(V) ? " is assumed public\n" : " is data\n");
  };
  for_each(F.args(), Print);
  for_each(instructions(F), Print);
  return PreservedAnalyses::all();
}
