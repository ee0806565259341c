//===- Recipe.cpp - New code, beside the old ------------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Positions are kept here, since Instruction::comesBefore would number a block
// anew after each insertion.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/Recipe.h"
#include "XCrypt/Analysis/Cone.h"
#include "XCrypt/Analysis/Cycles.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

Recipe::Recipe(Function &F, FunctionAnalysisManager &FAM)
    : M(FAM.getResult<MachineAnalysis>(F)),
      SE(FAM.getResult<ScalarEvolutionAnalysis>(F)),
      LI(FAM.getResult<LoopAnalysis>(F)), F(F),
      DT(FAM.getResult<DominatorTreeAnalysis>(F)) {
  unsigned NumEpochs = 0;
  DenseMap<const BasicBlock *, unsigned> AtEnd;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
    unsigned Epoch = AtEnd.lookup(BB->getSinglePredecessor());
    if (!Epoch)
      Epoch = ++NumEpochs;
    for (Instruction &I : *BB) {
      Positions[&I] = Old.size();
      Old.push_back(&I);
      if (I.mayHaveSideEffects() && !isa<AssumeInst, NoAliasScopeDeclInst>(I))
        Epoch = ++NumEpochs;
      if (auto *Load = dyn_cast<LoadInst>(&I))
        Epochs[Load] = Epoch;
    }
    AtEnd[BB] = Epoch;
  }
  Gaps.assign(Old.size() + 1, Old.size() - 1);
  for (size_t N = Old.size(); N--;)
    Gaps[N] = isa<PHINode>(Old[N]) || Old[N]->isEHPad() ? Gaps[N + 1] : N;
}

Recipe::~Recipe() {
  for (auto [U, V] : Undo)
    U->set(V);
  for (Instruction *I : Added)
    I->dropAllReferences();
  for (Instruction *I : Added)
    I->eraseFromParent();
}

Type *Recipe::getType(unsigned Bytes) const {
  if (Bytes == 16)
    return FixedVectorType::get(getType(4), 4);
  return IntegerType::get(F.getContext(), 8 * Bytes);
}

unsigned Recipe::getPosition(const Value *V) const {
  auto It = Anchors.find(V);
  return It != Anchors.end() ? It->second : Positions.lookup(V);
}

/// The position of the first old instruction before which \p V can be used.
unsigned Recipe::getAnchor(const Value *V) const {
  if (auto It = Anchors.find(V); It != Anchors.end())
    return It->second;
  unsigned Anchor = isa<Instruction>(V) ? Positions.lookup(V) + 1 : 0;
  return Gaps[Anchor];
}

bool Recipe::precedes(unsigned A, unsigned B) const {
  return A <= B && DT.dominates(Old[A]->getParent(), Old[B]->getParent());
}

/// An invoke's result is not ready in its own block, and is not worth more.
static bool hasPlaceAfter(const Value *V) {
  const auto *I = dyn_cast<Instruction>(V);
  return !I || (!I->isTerminator() &&
                !isa<CatchSwitchInst>(I->getParent()->getTerminator()));
}

bool Recipe::isReady(Value *V, Instruction *Place) const {
  if (!hasPlaceAfter(V) ||
      (!Positions.contains(Place) && !Anchors.contains(Place)))
    return false;
  // New instructions with one anchor are in no order that is known here.
  unsigned Anchor = getAnchor(V), Position = getPosition(Place);
  return precedes(Anchor, Position) &&
         (Anchor != Position || !Anchors.contains(Place));
}

void Recipe::insert(Instruction *I, unsigned Anchor) {
  I->insertBefore(Old[Anchor]);
  I->setDebugLoc(Location);
  Added.push_back(I);
  Anchors[I] = Anchor;
}

Value *Recipe::add(Instruction *I) {
  Value *Equal = nullptr;
  SmallVector<Instruction *, 1> &Similar = Equals[hash_combine(
      I->getOpcode(),
      hash_combine_range(I->value_op_begin(), I->value_op_end()))];
  if (auto *It = find_if(Similar, [=](auto *S) { return S->isIdenticalTo(I); });
      It != Similar.end())
    Equal = *It;
  else if (!isa<CallInst, FreezeInst>(I))
    Equal = ConstantFoldInstruction(I, F.getDataLayout());
  if (Equal) {
    I->deleteValue();
    return Equal;
  }

  unsigned Anchor = getAnchor(&F);
  for (Value *V : I->operand_values()) {
    if (!hasPlaceAfter(V)) {
      IsMisplaced = true;
      continue;
    }
    unsigned Other = getAnchor(V);
    IsMisplaced |= !precedes(std::min(Anchor, Other), std::max(Anchor, Other));
    Anchor = std::max(Anchor, Other);
  }
  Similar.push_back(I);
  insert(I, Anchor);
  return I;
}

Value *Recipe::binary(Instruction::BinaryOps Opcode, Value *L, Value *R) {
  bool IsAnd = Opcode == Instruction::And;
  if (IsAnd ? match(R, m_AllOnes()) : match(R, m_Zero()))
    return L;
  if (match(L, m_Zero()))
    return IsAnd || Instruction::isShift(Opcode) ? L : R;
  // Loads and shuffles work on bytes, and each change of size takes a vsetvli.
  if (Type *Ty = L->getType(); Ty == getType(16) && !M.HasZvkned) {
    Type *Bytes = FixedVectorType::get(getType(1), 16);
    L = resize(L, Bytes);
    return resize(add(BinaryOperator::Create(Opcode, L, resize(R, Bytes))), Ty);
  }
  return add(BinaryOperator::Create(Opcode, L, R));
}

Value *Recipe::resize(Value *V, Type *To, bool IsSigned) {
  if (V->getType() == To)
    return V;
  if (auto *Cast = dyn_cast<BitCastInst>(V); Cast && Cast->getSrcTy() == To)
    return Cast->getOperand(0);
  if (V->getType()->isVectorTy())
    return add(new BitCastInst(V, To));
  return add(CastInst::CreateIntegerCast(V, To, IsSigned));
}

Value *Recipe::call(Intrinsic::ID ID, ArrayRef<Type *> Overloads,
                    ArrayRef<Value *> Operands) {
  return add(CallInst::Create(
      Intrinsic::getOrInsertDeclaration(F.getParent(), ID, Overloads),
      Operands));
}

Value *Recipe::callOnVectors(Intrinsic::ID ID, ArrayRef<Value *> Vectors,
                             ArrayRef<Value *> Rest, Type *Overload) {
  auto *Fixed = cast<FixedVectorType>(Vectors[0]->getType());
  // A unit of vscale is half of these 128 bits.
  Type *Scalable = ScalableVectorType::get(Fixed->getElementType(),
                                           Fixed->getNumElements() / 2);
  SmallVector<Value *, 6> Operands;
  for (Value *V : Vectors)
    Operands.push_back(call(Intrinsic::vector_insert, {Scalable, Fixed},
                            {PoisonValue::get(Scalable), V, getZero(8)}));
  append_range(Operands, Rest);
  SmallVector<Type *, 2> Overloads(Intrinsic::isOverloaded(ID), Scalable);
  if (Overload)
    Overloads.push_back(Overload);
  return call(Intrinsic::vector_extract, {Fixed, Scalable},
              {call(ID, Overloads, Operands), getZero(8)});
}

PHINode *Recipe::addPhi(BasicBlock *BB, unsigned Bytes) {
  // The first stays an old one.
  auto *First = cast<PHINode>(&BB->front());
  unsigned Anchor = getAnchor(First);
  IsMisplaced |= !hasPlaceAfter(First);
  PHINode *Phi = PHINode::Create(getType(Bytes), pred_size(BB), "state");
  Phi->insertAfter(First);
  Added.push_back(Phi);
  Anchors[Phi] = Anchor;
  return Phi;
}

void Recipe::addIncoming(PHINode &Phi, Value *V, BasicBlock *From) {
  IsMisplaced |= !isReady(V, From->getTerminator());
  Phi.addIncoming(V, From);
}

Value *Recipe::getAddress(Value *Pointer, int64_t Offset) {
  if (!Offset)
    return Pointer;
  return add(GetElementPtrInst::Create(
      getType(1), Pointer,
      ConstantInt::getSigned(getType(M.XLen / 8), Offset)));
}

Value *Recipe::addLoad(LoadInst &From, int64_t Offset, const Bundle &Contents,
                       Align Alignment) {
  unsigned Bytes = Contents.size();
  Value *&Load = Loads[{getPosition(&From), Contents}];
  if (!Load) {
    // As bytes, a vector needs no alignment. As words, it needs no vsetvli.
    Type *Ty = Bytes == 16 && Alignment < 4
                   ? FixedVectorType::get(getType(1), 16)
                   : getType(Bytes);
    auto *New =
        new LoadInst(Ty, getAddress(From.getPointerOperand(), Offset), "",
                     /*isVolatile=*/false, Alignment);
    insert(New, getPosition(&From));
    New->setDebugLoc(From.getDebugLoc());
    assume(New, Contents);
    Load = New;
  }
  return Load;
}

void Recipe::addStore(StoreInst &To, int64_t Offset, Value *V,
                      Align Alignment) {
  // The freeze keeps two such stores from being merged by way of slides.
  if (V->getType()->isVectorTy())
    V = add(new FreezeInst(resize(V, FixedVectorType::get(getType(1), 16))));
  auto *New = new StoreInst(V, getAddress(To.getPointerOperand(), Offset),
                            /*isVolatile=*/false, Alignment);
  insert(New, getPosition(&To));
  New->setDebugLoc(To.getDebugLoc());
}

/// Moves each instruction to the block of its users, but into no loop. That
/// takes a last round out of the loop that computes its input.
void Recipe::sink() {
  SmallPtrSet<const Instruction *, 32> Live = findLiveInstructions(F, Dropped);
  for (Instruction *I : reverse(Added)) {
    if (isa<PHINode, LoadInst, StoreInst>(I) || !Live.contains(I))
      continue;
    BasicBlock *To = nullptr;
    for (Use &U : I->uses()) {
      if (!Live.contains(cast<Instruction>(U.getUser())))
        continue;
      BasicBlock *BB = getPlaceOf(U)->getParent();
      To = To ? DT.findNearestCommonDominator(To, BB) : BB;
    }
    for (Loop *L; (L = LI.getLoopFor(To)) && !L->contains(I);)
      To = DT.getNode(L->getHeader())->getIDom()->getBlock();
    if (To != I->getParent() && !To->isEHPad())
      I->moveBefore(*To, To->getFirstInsertionPt());
  }
}

bool Recipe::apply() {
  if (IsMisplaced)
    return false;
  for (auto [From, To] : Replaced)
    for (Use &U : make_early_inc_range(From->uses())) {
      if (isReady(To, getPlaceOf(U))) {
        Undo.emplace_back(&U, From);
        U.set(To);
      }
    }
  sink();
  return !Undo.empty() || !Dropped.empty();
}

void Recipe::keep() {
  Undo.clear();
  Added.clear();
  SmallPtrSet<const Instruction *, 32> Live = findLiveInstructions(F, Dropped);
  SmallVector<Instruction *, 0> Dead;
  for (Instruction &I : instructions(F))
    if (!Live.contains(&I))
      Dead.push_back(&I);
  for (Instruction *I : Dead)
    I->dropAllReferences();
  for (Instruction *I : Dead)
    I->eraseFromParent();
}
