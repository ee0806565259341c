//===- ReplaceLinearLoops.cpp - A loop over bits as its matrix ------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reference code permutes a word, or applies a linear map again and again, in a
// loop of constant length:
//
//   for (i = 0; i < 64; i++) out = out << 1 | (v >> wire[i] & 1);
//
// Such a loop is replaced by its matrix over GF(2), as a shift and a mask for
// each distance that a bit moves. SelectPermutations then makes cx.xbox of
// that.
//
// Legality: the loop has no effect and a known number of trips. A copy of it
// alone is unrolled, and XorSums must give each result in the copy's arguments
// only. Those are frozen, since each may now be used more often.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/DataSources.h"
#include "XCrypt/Analysis/XorSums.h"
#include "XCrypt/Transforms/Arithmetic/EmitProducts.h"
#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Rounds/Normalize.h"
#include "XCrypt/Transforms/Utils/Remarks.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

#define DEBUG_TYPE "xcrypt-linear-loops"

using namespace llvm;
using namespace llvm::xcrypt;

static constexpr unsigned MinTrips = 4, MaxTrips = 256, MaxUnrolledSize = 8192;
static constexpr unsigned MaxValues = 4;
static constexpr StringLiteral Idiom = "loop over bits";

namespace {

struct PureLoop {
  Loop *L;
  unsigned Cost = 0;
  SmallSetVector<Value *, MaxValues> Inputs = {};
  SmallVector<Instruction *, MaxValues> Results = {};
};

/// One result: for each input and distance to the left, the bits to keep.
struct Matrix {
  std::map<std::pair<unsigned, int>, uint64_t> Masks;
  uint64_t Constant;
  /// No bit of the result has two sources.
  bool IsWiring = true;
};

} // namespace

/// Whether \p I surely makes a nonlinear function of \p Data, as in any
/// cipher's round. That spares those the unrolling.
static bool isNonlinear(const Instruction &I,
                        const SmallPtrSetImpl<const Value *> &Data) {
  size_t Count = count_if(I.operand_values(),
                          [&](const Value *V) { return Data.contains(V); });
  if (isa<LoadInst>(I))
    return Count;
  return Count == 2 &&
         is_contained({Instruction::And, Instruction::Mul, Instruction::Sub},
                      I.getOpcode());
}

static std::optional<PureLoop> describe(Loop &L, const Machine &M) {
  if (!L.isInnermost() || !L.getExitingBlock() || !L.getExitBlock() ||
      !L.getLoopPredecessor() ||
      !isa<BranchInst>(L.getExitingBlock()->getTerminator()))
    return std::nullopt;
  PureLoop P{&L};
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB) {
      if (I.mayHaveSideEffects() || !isPlain(I, M) ||
          (I.mayReadFromMemory() &&
           (!isa<LoadInst>(I) || !pointsToConstant(I.getOperand(0)))))
        return std::nullopt;
      P.Cost += M.getCost(I);
      for (Value *V : I.operand_values())
        if (isa<Argument, Instruction>(V) && L.isLoopInvariant(V))
          P.Inputs.insert(V);
      if (any_of(I.users(),
                 [&](User *U) { return !L.contains(cast<Instruction>(U)); }))
        P.Results.push_back(&I);
    }
  if (P.Inputs.empty() || P.Inputs.size() > MaxValues || P.Results.empty() ||
      P.Results.size() > MaxValues || !all_of(P.Inputs, XorSums::isTracked) ||
      !all_of(P.Results, XorSums::isTracked))
    return std::nullopt;

  SmallPtrSet<const Value *, 32> Data(P.Inputs.begin(), P.Inputs.end());
  for (size_t Before = 0; std::exchange(Before, Data.size()) != Data.size();)
    for (BasicBlock *BB : L.blocks())
      for (Instruction &I : *BB) {
        if (isNonlinear(I, Data))
          return std::nullopt;
        if (any_of(I.operand_values(),
                   [&](Value *V) { return Data.contains(V); }))
          Data.insert(&I);
      }
  return P;
}

/// A function of the loop's inputs that returns its results.
static Function &copyLoop(const PureLoop &P, Function &F) {
  auto GetType = [](Value *V) { return V->getType(); };
  Type *Returned =
      StructType::get(F.getContext(), to_vector(map_range(P.Results, GetType)));
  Function *Copy = Function::Create(
      FunctionType::get(Returned, to_vector(map_range(P.Inputs, GetType)),
                        false),
      GlobalValue::ExternalLinkage, F.getName() + ".loop", F.getParent());
  Copy->addFnAttrs(AttrBuilder(F.getContext(), F.getAttributes().getFnAttrs()));

  ValueToValueMapTy Copies;
  for (auto [Input, Argument] : zip_equal(P.Inputs, Copy->args()))
    Copies[Input] = &Argument;
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "", Copy));
  Copies[P.L->getLoopPredecessor()] = B.GetInsertBlock();
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock *BB : P.L->blocks())
    Copies[BB] = Blocks.emplace_back(CloneBasicBlock(BB, Copies, "", Copy));
  B.CreateBr(Blocks.front());
  B.SetInsertPoint(BasicBlock::Create(F.getContext(), "", Copy));
  Copies[P.L->getExitBlock()] = B.GetInsertBlock();
  B.CreateAggregateRet(
      to_vector(
          map_range(P.Results, [&](Value *V) -> Value * { return Copies[V]; }))
          .data(),
      P.Results.size());
  stripDebugInfo(*Copy);
  for (BasicBlock *BB : Blocks) {
    for (PHINode &Phi : BB->phis())
      Phi.removeIncomingValueIf(
          [&](unsigned N) { return !Copies.count(Phi.getIncomingBlock(N)); });
  }
  remapInstructionsInBlocks(Blocks, Copies);
  return *Copy;
}

static std::optional<SmallVector<Matrix, 1>>
findMatrices(const PureLoop &P, Function &F, FunctionAnalysisManager &FAM) {
  Function &Copy = copyLoop(P, F);
  auto Erase = make_scope_exit([&] {
    FAM.clear(Copy, Copy.getName());
    Copy.eraseFromParent();
  });
  unrollLoops(Copy, FAM, [](const Loop &, unsigned) { return true; }, MaxTrips);
  auto *Return = dyn_cast<ReturnInst>(Copy.front().getTerminator());
  if (!Return)
    return std::nullopt;

  XorSums Sums(Copy);
  SmallVector<Matrix, 1> Matrices;
  for (unsigned N : seq<unsigned>(P.Results.size())) {
    Value *Result = FindInsertedValue(Return->getReturnValue(), N);
    if (!Result)
      return std::nullopt;
    const XorSum &Sum = Sums.get(Result);
    Matrix &Own = Matrices.emplace_back(Matrix{{}, Sum.getConstant()});
    uint64_t Fed = 0;
    for (const XorSum::Wire &W : Sum.wires()) {
      auto *Input = dyn_cast<Argument>(Sums.getSource(W.Source).V);
      if (!Input)
        return std::nullopt;
      Own.IsWiring &= !(Fed & W.Feeds);
      Fed |= W.Feeds;
      for (uint64_t To = W.Feeds; To; To &= To - 1)
        Own.Masks[{Input->getArgNo(), countr_zero(To) - int(W.Bit)}] |=
            To & -To;
    }
  }
  return Matrices;
}

static unsigned getCost(const Matrix &Map, Type *Ty, const Machine &M) {
  unsigned Registers = divideCeil(Ty->getIntegerBitWidth(), M.XLen), Cost = 0;
  for (auto [Move, Mask] : Map.Masks)
    Cost +=
        Registers * (2 + (Move.second != 0)) + M.getConstantCost(int64_t(Mask));
  return Cost;
}

static Value *emit(Emitter &B, const Matrix &Map, ArrayRef<Value *> Inputs,
                   Type *Ty, const Machine &M) {
  Value *Sum = nullptr;
  for (auto [Move, Mask] : Map.Masks) {
    auto [Input, Distance] = Move;
    Value *V = Inputs[Input];
    if (V->getType()->getIntegerBitWidth() < Ty->getIntegerBitWidth())
      V = B.CreateZExt(V, Ty);
    if (Distance)
      V = Distance < 0 ? B.CreateLShr(V, -Distance) : B.CreateShl(V, Distance);
    V = B.CreateAnd(B.CreateTrunc(V, Ty), Mask);
    Sum = !Sum ? V : Map.IsWiring ? B.CreateOr(Sum, V) : B.CreateXor(Sum, V);
  }
  if (SmallVector<Instruction *, 4> Reversal;
      isa_and_nonnull<Instruction>(Sum) &&
      recognizeBSwapOrBitReverseIdiom(
          cast<Instruction>(Sum), /*MatchBSwaps=*/true,
          /*MatchBitReversals=*/M.HasPack, Reversal))
    RecursivelyDeleteTriviallyDeadInstructions(
        std::exchange(Sum, Reversal.back()));
  Value *Constant = ConstantInt::get(Ty, Map.Constant);
  return !Sum ? Constant : Map.Constant ? B.CreateXor(Sum, Constant) : Sum;
}

static bool replaceLoops(Function &F, FunctionAnalysisManager &FAM) {
  const Machine M = FAM.getResult<MachineAnalysis>(F);
  if (!M.Enabled)
    return false;
  Replacements Changes;
  SmallVector<Loop *> Dead;
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    std::optional<PureLoop> P = describe(*L, M);
    unsigned Trips =
        P ? FAM.getResult<ScalarEvolutionAnalysis>(F).getSmallConstantTripCount(
                L)
          : 0;
    if (Trips < MinTrips || Trips > MaxTrips ||
        Trips * P->Cost > MaxUnrolledSize)
      continue;
    std::optional<SmallVector<Matrix, 1>> Matrices = findMatrices(*P, F, FAM);
    if (!Matrices)
      continue;

    unsigned Cost = 0;
    for (auto [Map, Result] : zip_equal(*Matrices, P->Results))
      Cost += getCost(Map, Result->getType(), M);
    LLVM_DEBUG(dbgs() << Cost << " instructions for " << Trips << " trips of "
                      << P->Cost << '\n');
    auto &ORE = FAM.getResult<OptimizationRemarkEmitterAnalysis>(F);
    if (Cost >= P->Cost * (M.OptForSize ? 1 : Trips)) {
      ORE.emit([&] {
        return remarkMissed(
            DEBUG_TYPE, "LinearLoopMissed", P->Results[0], Idiom,
            {"its matrix would take as many instructions",
             M.OptForSize ? "optimise for speed"
                          : "if it is a CRC, add Zbkc to -march"});
      });
      continue;
    }
    ORE.emit([&] {
      return remarkSelected(DEBUG_TYPE, "LinearLoop", P->Results[0], Idiom,
                            "shifts and masks");
    });
    Emitter B(&*L->getHeader()->getFirstInsertionPt(), M);
    SmallVector<Value *, MaxValues> Inputs;
    for (Value *V : P->Inputs)
      Inputs.push_back(B.CreateFreeze(V));
    for (auto [Map, Result] : zip_equal(*Matrices, P->Results))
      Changes.add(Result, emit(B, Map, Inputs, Result->getType(), M));
    Dead.push_back(L);
  }
  if (Dead.empty())
    return false;
  FAM.invalidate(F, applyAndDeleteLoops(Changes, Dead));
  return true;
}

PreservedAnalyses ReplaceLinearLoopsPass::run(Module &M,
                                              ModuleAnalysisManager &MAM) {
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  for (Function &F : M)
    Changed |= !F.isDeclaration() && replaceLoops(F, FAM);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
