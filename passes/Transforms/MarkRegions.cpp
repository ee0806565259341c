//===- MarkRegions.cpp - Mark loops and main paths ------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Two builds of a file can be compared only on the same work. So the path
// through each branch is chosen before the rewrites, which may well turn the
// longer arm into the shorter:
//
//   if (wide) { sixteen lookups } else { a few shifts }
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/MarkRegions.h"
#include "XCrypt/Transforms/Utils/RegionMarks.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::xcrypt;

/// What an unknown trip count weighs: about as many as a cipher has rounds.
static constexpr unsigned AssumedTripCount = 16;

/// Appends the constant by which \p V changes in a trip of \p L, if any.
static void addStride(Value *V, const Loop &L, ScalarEvolution &SE,
                      SmallVectorImpl<uint64_t> &Strides) {
  if (!V || !SE.isSCEVable(V->getType()))
    return;
  const auto *Rec = dyn_cast<SCEVAddRecExpr>(SE.getSCEV(V));
  while (Rec && Rec->getLoop() != &L)
    Rec = dyn_cast<SCEVAddRecExpr>(Rec->getStart());
  if (!Rec)
    return;
  if (const auto *Step = dyn_cast<SCEVConstant>(Rec->getStepRecurrence(SE)))
    Strides.push_back(Step->getAPInt().abs().getLimitedValue());
}

static LoopMark describe(const Loop &L, ScalarEvolution &SE) {
  LoopMark Mark;
  Loop::LocRange Range = L.getLocRange();
  if (const DILocation *Start = Range.getStart()) {
    Mark.File = Start->getFilename();
    Mark.Line = Start->getLine();
    Mark.Column = Start->getColumn();
    Mark.LastLine = Range.getEnd() ? Range.getEnd().getLine() : Mark.Line;
  }
  Mark.TripCount = SE.getSmallConstantTripCount(&L);
  Mark.MaxTripCount = SE.getSmallConstantMaxTripCount(&L);
  Mark.ExitsEarly = !L.isRotatedForm();

  for (BasicBlock *BB : L.blocks()) {
    Mark.NumInstructions += BB->sizeWithoutDebug();
    for (Instruction &I : *BB)
      addStride(getLoadStorePointerOperand(&I), L, SE, Mark.Strides);
  }
  if (Mark.Strides.empty())
    for (PHINode &Phi : L.getHeader()->phis())
      addStride(&Phi, L, SE, Mark.Strides);
  sort(Mark.Strides);
  Mark.Strides.erase(llvm::unique(Mark.Strides), Mark.Strides.end());
  return Mark;
}

PreservedAnalyses MarkLoopsPass::run(Module &M, ModuleAnalysisManager &MAM) {
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    auto &LI = FAM.getResult<LoopAnalysis>(F);
    for (const Loop *L : LI.getLoopsInPreorder())
      if (!LoopMark::of(*L, LI))
        describe(*L, FAM.getResult<ScalarEvolutionAnalysis>(F))
            .attachTo(*L, LI);
  }
  return PreservedAnalyses::all();
}

namespace {

/// Work is counted in instructions executed.
class PathChooser {
public:
  PathChooser(Function &F, FunctionAnalysisManager &FAM,
              const DenseMap<const Function *, double> &Callees)
      : F(F), LI(FAM.getResult<LoopAnalysis>(F)),
        SE(FAM.getResult<ScalarEvolutionAnalysis>(F)),
        PDT(FAM.getResult<PostDominatorTreeAnalysis>(F)), Callees(Callees) {}

  /// Marks the branches, and returns the work of a call.
  double run() {
    for (BasicBlock *BB : post_order(&F)) {
      double Rest = 0;
      for (auto [Index, To] : enumerate(successors(BB)))
        if (!isRareEdge(*BB, Index, LI))
          Rest = std::max(Rest, WorkFrom.lookup(To));
      choose(*BB);
      WorkFrom[BB] = getWork(*BB) + Rest;
    }
    return WorkFrom.lookup(&F.getEntryBlock());
  }

private:
  double getWork(const BasicBlock &BB) const {
    double Work = BB.sizeWithoutDebug();
    for (const Instruction &I : BB)
      if (const auto *Call = dyn_cast<CallBase>(&I))
        Work += Callees.lookup(Call->getCalledFunction());
    for (const Loop *L = LI.getLoopFor(&BB); L; L = L->getParentLoop()) {
      unsigned Trips = SE.getSmallConstantTripCount(L);
      unsigned Most = SE.getSmallConstantMaxTripCount(L);
      Work *= Trips  ? Trips
              : Most ? std::min(Most, AssumedTripCount)
                     : AssumedTripCount;
    }
    return Work;
  }

  /// Whether \p Skip only goes round the loop that \p Enter leads to.
  bool skipsLoop(const BasicBlock *Enter, const BasicBlock *Skip) const {
    auto IsOrPrecedes = [](const BasicBlock *BB, auto Holds) {
      return Holds(BB) ||
             (BB->getSingleSuccessor() && Holds(BB->getSingleSuccessor()));
    };
    return IsOrPrecedes(Enter,
                        [&](const BasicBlock *BB) {
                          return LI.isLoopHeader(BB) && WorkFrom.contains(BB);
                        }) &&
           IsOrPrecedes(Skip, [&](const BasicBlock *BB) {
             return PDT.dominates(BB, Enter);
           });
  }

  /// A loop's exits are no choice: one of them is taken in the end.
  void choose(BasicBlock &BB) {
    const Loop *L = LI.getLoopFor(&BB);
    Instruction &Branch = *BB.getTerminator();
    SmallVector<unsigned, 2> Choices;
    const BasicBlock *Best = nullptr;
    for (auto [Index, To] : enumerate(successors(&BB))) {
      if ((L && !L->contains(To)) || isRareEdge(BB, Index, LI))
        continue;
      Choices.push_back(Index);
      if (!Best || WorkFrom.lookup(To) > WorkFrom.lookup(Best))
        Best = To;
    }
    erase_if(Choices,
             [&](unsigned I) { return Branch.getSuccessor(I) == Best; });
    if (Choices.empty())
      return;
    bool IsGuard = all_of(Choices, [&](unsigned I) {
      return skipsLoop(Best, Branch.getSuccessor(I));
    });
    avoidSuccessors(Branch, Choices,
                    IsGuard ? Avoided::EmptyLoop : Avoided::LighterPath);
  }

  Function &F;
  const LoopInfo &LI;
  ScalarEvolution &SE;
  const PostDominatorTree &PDT;
  const DenseMap<const Function *, double> &Callees;
  /// The work of the heaviest path from a block. In post-order, the target of
  /// a backedge has no entry yet.
  DenseMap<const BasicBlock *, double> WorkFrom;
};

} // namespace

PreservedAnalyses MarkMainPathsPass::run(Module &M,
                                         ModuleAnalysisManager &MAM) {
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  DenseMap<const Function *, double> Work;
  for (CallGraphNode *Node : post_order(&MAM.getResult<CallGraphAnalysis>(M))) {
    Function *F = Node->getFunction();
    if (!F || F->isDeclaration())
      continue;
    double OfCall = PathChooser(*F, FAM, Work).run();
    Work[F] = OfCall;
  }
  return PreservedAnalyses::all();
}
