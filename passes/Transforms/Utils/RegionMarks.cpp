//===- RegionMarks.cpp - What runs in steady state ------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   !xcrypt.loop  = !{file, line, column, last line, trip count, its maximum,
//                     instructions, exits early, inner line, inner stride,
//                     inner trip count, strides...}
//   !xcrypt.avoid = !{why, successors...}
//   !xcrypt.trips = !{the least that pass a length check}
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Utils/RegionMarks.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace llvm::xcrypt;

static cl::opt<bool> MarkRegions(
    "xcrypt-mark-regions", cl::Hidden,
    cl::desc("Say in assembly comments which blocks run in steady state, and "
             "how often"));

static cl::opt<bool> MarkShortLoops(
    "xcrypt-mark-short-loops", cl::Hidden,
    cl::desc("In marking regions, take each check of a loop's length to fail"));

static constexpr StringLiteral LoopKind = "xcrypt.loop";
static constexpr StringLiteral AvoidKind = "xcrypt.avoid";
static constexpr StringLiteral TripsKind = "xcrypt.trips";

/// An edge is rare below one in so many. __builtin_expect gives one in 2,000.
static constexpr uint64_t RareOdds = 1000;

bool xcrypt::marksRegions() { return MarkRegions; }

static Metadata *toMetadata(LLVMContext &Context, uint64_t Number) {
  return ConstantAsMetadata::get(
      ConstantInt::get(Type::getInt64Ty(Context), Number));
}

static uint64_t toNumber(const MDOperand &Operand) {
  return mdconst::extract<ConstantInt>(Operand)->getZExtValue();
}

// Any one terminator may be replaced, so each of the loop's own has the mark.
void LoopMark::attachTo(const Loop &L, const LoopInfo &LI) const {
  LLVMContext &Context = L.getHeader()->getContext();
  SmallVector<Metadata *, 12> Fields{MDString::get(Context, File)};
  for (uint64_t Number :
       {Line, Column, LastLine, TripCount, MaxTripCount, NumInstructions,
        ExitsEarly, InnerLine, InnerStride, InnerTripCount})
    Fields.push_back(toMetadata(Context, Number));
  for (uint64_t Stride : Strides)
    Fields.push_back(toMetadata(Context, Stride));
  MDNode *Node = MDNode::get(Context, Fields);
  for (BasicBlock *BB : L.blocks())
    if (LI.getLoopFor(BB) == &L)
      BB->getTerminator()->setMetadata(LoopKind, Node);
}

std::optional<LoopMark> LoopMark::of(const Loop &L, const LoopInfo &LI) {
  for (const BasicBlock *BB : L.blocks()) {
    const MDNode *Node = BB->getTerminator()->getMetadata(LoopKind);
    if (!Node || LI.getLoopFor(BB) != &L)
      continue;
    LoopMark Mark;
    const MDOperand *Field = Node->op_begin();
    Mark.File = cast<MDString>(*Field++)->getString();
    for (uint64_t *Number :
         {&Mark.Line, &Mark.Column, &Mark.LastLine, &Mark.TripCount,
          &Mark.MaxTripCount, &Mark.NumInstructions, &Mark.ExitsEarly,
          &Mark.InnerLine, &Mark.InnerStride, &Mark.InnerTripCount})
      *Number = toNumber(*Field++);
    std::transform(Field, Node->op_end(), std::back_inserter(Mark.Strides),
                   toNumber);
    return Mark;
  }
  return std::nullopt;
}

void xcrypt::avoidSuccessors(Instruction &Terminator,
                             ArrayRef<unsigned> Successors, Avoided Why) {
  LLVMContext &Context = Terminator.getContext();
  SmallVector<Metadata *, 2> Fields{toMetadata(Context, uint64_t(Why))};
  for (unsigned Successor : Successors)
    Fields.push_back(toMetadata(Context, Successor));
  Terminator.setMetadata(AvoidKind, MDNode::get(Context, Fields));
}

std::optional<Avoided> xcrypt::getWhyAvoided(const Instruction &Terminator) {
  if (const MDNode *Node = Terminator.getMetadata(AvoidKind))
    return Avoided(toNumber(Node->getOperand(0)));
  return std::nullopt;
}

void xcrypt::markLengthCheck(Value &Condition, uint64_t MinTrips) {
  LLVMContext &Context = Condition.getContext();
  if (auto *I = dyn_cast<Instruction>(&Condition); I && MarkRegions)
    I->setMetadata(TripsKind,
                   MDNode::get(Context, toMetadata(Context, MinTrips)));
}

void xcrypt::markRuntimeCheck(BranchInst &Check) {
  const auto *Condition = dyn_cast<Instruction>(Check.getCondition());
  if (!MarkRegions || !Condition)
    return;
  MDNode *MinTrips = Condition->getMetadata(TripsKind);
  Check.setMetadata(TripsKind, MinTrips);
  avoidSuccessors(Check, MinTrips && MarkShortLoops ? 0 : 1,
                  Avoided::OtherVersion);
}

uint64_t xcrypt::getMinTrips(const Instruction &Terminator) {
  const MDNode *Node = Terminator.getMetadata(TripsKind);
  return Node ? toNumber(Node->getOperand(0)) : 0;
}

static bool isAvoided(const Instruction &Terminator, unsigned Successor) {
  const MDNode *Node = Terminator.getMetadata(AvoidKind);
  return Node && is_contained(map_range(drop_begin(Node->operands()), toNumber),
                              Successor);
}

bool xcrypt::isRareEdge(const BasicBlock &From, unsigned Successor,
                        const LoopInfo &LI) {
  const Instruction &Terminator = *From.getTerminator();
  const BasicBlock *To = Terminator.getSuccessor(Successor);
  if (To->isEHPad() || isa<UnreachableInst>(To->getTerminator()))
    return true;
  SmallVector<uint32_t, 2> Weights;
  uint64_t Total = 0;
  return !(LI.getLoopFor(&From) &&
           LI.getLoopFor(&From)->isLoopExiting(&From)) &&
         extractBranchWeights(Terminator, Weights) &&
         extractProfTotalWeight(Terminator, Total) &&
         Weights[Successor] * RareOdds < Total;
}

SmallPtrSet<const BasicBlock *, 32>
xcrypt::findSteadyBlocks(const Function &F, const LoopInfo &LI) {
  // A block is a detour if every way on from it is. After a tag check misses,
  // for example, comes a rare fill or the fallback.
  SmallPtrSet<const BasicBlock *, 32> Detours;
  auto GetSteadySuccessors = [&](const BasicBlock *BB) {
    SmallVector<const BasicBlock *, 2> Steady;
    for (auto [Index, To] : enumerate(successors(BB)))
      if (!Detours.contains(To) && !isAvoided(*BB->getTerminator(), Index) &&
          !isRareEdge(*BB, Index, LI))
        Steady.push_back(To);
    return Steady;
  };
  for (const BasicBlock *BB : post_order(&F))
    if (!succ_empty(BB) && GetSteadySuccessors(BB).empty())
      Detours.insert(BB);

  SmallPtrSet<const BasicBlock *, 32> Steady;
  SmallVector<const BasicBlock *> Worklist{&F.getEntryBlock()};
  while (!Worklist.empty()) {
    const BasicBlock *BB = Worklist.pop_back_val();
    if (!Steady.insert(BB).second)
      continue;
    append_range(Worklist, GetSteadySuccessors(BB));
    // There was no way round it, as in a function that ends by calling exit.
    if (Detours.contains(BB))
      for (auto [Index, To] : enumerate(successors(BB)))
        if (!isAvoided(*BB->getTerminator(), Index))
          Worklist.push_back(To);
  }
  return Steady;
}
