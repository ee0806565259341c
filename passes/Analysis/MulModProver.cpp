//===- MulModProver.cpp - Proving a value equal to mulmod -----------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Flags such as nuw are ignored: they can only make the original poison, which
// any value refines.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/MulModProver.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

static constexpr unsigned MaxBlocks = 8;

static unsigned getWidth(const Value *V) {
  return V->getType()->getIntegerBitWidth();
}

std::optional<SmallVector<BasicBlock *, 4>>
xcrypt::getBlocksBefore(BasicBlock *Join, const DominatorTree &DT) {
  const DomTreeNode *Node = DT.getNode(Join);
  if (!Node || !Node->getIDom())
    return std::nullopt;
  BasicBlock *Head = Node->getIDom()->getBlock();
  SmallSetVector<BasicBlock *, 8> Blocks;
  Blocks.insert(Join);
  for (unsigned Next = 0; Next != Blocks.size(); ++Next) {
    for (BasicBlock *Pred : predecessors(Blocks[Next])) {
      if (Pred == Join || Blocks.size() > MaxBlocks)
        return std::nullopt;
      if (Pred != Head)
        Blocks.insert(Pred);
    }
  }
  return SmallVector<BasicBlock *, 4>(drop_begin(Blocks));
}

MulModProver::Execution::Execution(Cell TheCell, std::array<Value *, 2> Inputs,
                                   const DominatorTree &DT)
    : C(std::move(TheCell)), Inputs(Inputs), DT(DT) {
  assert(Inputs[0] != Inputs[1] && "the inputs are taken to be independent");
  Values[Inputs[0]] = C.A + Form::of(Form::UpperA, C.UpperBits[0] ? 65536 : 0);
  Values[Inputs[1]] = C.B + Form::of(Form::UpperB, C.UpperBits[1] ? 65536 : 0);
}

std::optional<Form> MulModProver::Execution::getLowBits(const Form &F,
                                                        unsigned Bits) const {
  if (std::optional<Cell::Division> D = C.divide(F, getPowerOfTwo(Bits)))
    return D->Remainder;
  return std::nullopt;
}

/// The number that \p V's bits stand for.
std::optional<Form> MulModProver::Execution::getExact(Value *V, bool IsSigned) {
  std::optional<Form> F = evaluate(V);
  if (!F)
    return std::nullopt;
  Form Bias = IsSigned ? Form(getPowerOfTwo(getWidth(V) - 1)) : Form(0);
  if (std::optional<Form> Low = getLowBits(*F + Bias, getWidth(V)))
    return *Low - Bias;
  return std::nullopt;
}

std::optional<bool> MulModProver::Execution::decide(Value *Condition) {
  std::optional<Form> F = getExact(Condition);
  if (!F || !F->isConstant())
    return std::nullopt;
  return (*F)[Form::One] != 0;
}

std::optional<Form> MulModProver::Execution::evaluateCompare(ICmpInst &I) {
  std::optional<Form> X = getExact(I.getOperand(0), I.isSigned());
  std::optional<Form> Y = getExact(I.getOperand(1), I.isSigned());
  if (!X || !Y)
    return std::nullopt;

  // The answer has to be the same for every sign that the difference can have.
  auto [Min, Max] = C.getRange(*X - *Y);
  bool CanBe[2] = {false, false};
  auto Try = [&](unsigned Left, unsigned Right) {
    CanBe[ICmpInst::compare(APInt(2, Left), APInt(2, Right),
                            I.getPredicate())] = true;
  };
  if (Min < 0)
    Try(0, 1);
  if (Min <= 0 && Max >= 0)
    Try(0, 0);
  if (Max > 0)
    Try(1, 0);
  if (CanBe[0] == CanBe[1])
    return std::nullopt;
  return Form(CanBe[1]);
}

std::optional<Form> MulModProver::Execution::evaluateBitwise(BinaryOperator &I,
                                                             Form X, Form Y) {
  if (auto *Or = dyn_cast<PossiblyDisjointInst>(&I); Or && Or->isDisjoint())
    return X + Y;
  if (X.isConstant())
    std::swap(X, Y);
  if (!Y.isConstant())
    return std::nullopt;

  // x & y is the sum, over y's runs of ones, of those bits of x.
  unsigned Width = getWidth(&I);
  DynamicAPInt Mask = mod(Y[Form::One], getPowerOfTwo(Width));
  Form And;
  bool InRun = false;
  for (unsigned Bit = 0; Bit <= Width; ++Bit, Mask /= 2) {
    if (InRun == (Mask % 2 != 0))
      continue;
    std::optional<Form> Low = Bit == Width ? X : getLowBits(X, Bit);
    if (!Low)
      return std::nullopt;
    And = InRun ? And + *Low : And - *Low;
    InRun = !InRun;
  }

  if (I.getOpcode() == Instruction::And)
    return And;
  return X + Y - (I.getOpcode() == Instruction::Or ? And : And + And);
}

std::optional<Form> MulModProver::Execution::evaluateBinary(BinaryOperator &I) {
  std::optional<Form> X = evaluate(I.getOperand(0));
  std::optional<Form> Y = evaluate(I.getOperand(1));
  // A mask of zeros hides what may be unknown on this side of a condition.
  if (I.getOpcode() == Instruction::And &&
      (getExact(I.getOperand(0)) == Form(0) ||
       getExact(I.getOperand(1)) == Form(0)))
    return Form(0);
  if (!X || !Y)
    return std::nullopt;
  if (I.isBitwiseLogicOp())
    return evaluateBitwise(I, *X, *Y);

  switch (I.getOpcode()) {
  case Instruction::Add:
    return *X + *Y;
  case Instruction::Sub:
    return *X - *Y;
  case Instruction::Mul:
    return C.multiply(*X, *Y);
  default:
    break;
  }

  auto *Constant = dyn_cast<ConstantInt>(I.getOperand(1));
  if (!Constant || Constant->isZero() || Constant->isNegative() ||
      (I.isShift() && Constant->uge(getWidth(&I))))
    return std::nullopt;
  DynamicAPInt N = I.isShift() ? getPowerOfTwo(Constant->getZExtValue())
                               : DynamicAPInt(Constant->getSExtValue());
  if (I.getOpcode() == Instruction::Shl)
    return *X * N;

  // Signed division rounds as floor division does only above zero.
  bool Truncates =
      I.getOpcode() == Instruction::SDiv || I.getOpcode() == Instruction::SRem;
  std::optional<Form> Dividend = getExact(
      I.getOperand(0), Truncates || I.getOpcode() == Instruction::AShr);
  if (!Dividend || (Truncates && C.getRange(*Dividend).first < 0))
    return std::nullopt;
  std::optional<Cell::Division> D = C.divide(*Dividend, N);
  if (!D)
    return std::nullopt;
  return I.getOpcode() == Instruction::URem ||
                 I.getOpcode() == Instruction::SRem
             ? D->Remainder
             : D->Quotient;
}

std::optional<Form> MulModProver::Execution::evaluateFunnel(Instruction &I,
                                                            unsigned Left) {
  std::optional<Form> High = evaluate(I.getOperand(0)),
                      Low = getExact(I.getOperand(1));
  if (!High || !Low)
    return std::nullopt;
  std::optional<Cell::Division> D =
      C.divide(*Low, getPowerOfTwo(getWidth(&I) - Left));
  if (!D)
    return std::nullopt;
  return *High * getPowerOfTwo(Left) + D->Quotient;
}

/// Follows the branches from the phi's dominator to find the edge taken.
std::optional<Form> MulModProver::Execution::evaluatePhi(PHINode &Phi) {
  BasicBlock *Join = Phi.getParent();
  std::optional<SmallVector<BasicBlock *, 4>> Between =
      getBlocksBefore(Join, DT);
  if (!Between)
    return std::nullopt;

  BasicBlock *BB = DT.getNode(Join)->getIDom()->getBlock();
  for (unsigned Step = 0; Step <= Between->size(); ++Step) {
    auto *Branch = dyn_cast<BranchInst>(BB->getTerminator());
    if (!Branch)
      break;
    std::optional<bool> Taken =
        Branch->isConditional() ? decide(Branch->getCondition()) : true;
    if (!Taken)
      break;
    BasicBlock *Next = Branch->getSuccessor(*Taken ? 0 : 1);
    if (Next == Join)
      return evaluate(Phi.getIncomingValueForBlock(BB));
    if (!is_contained(*Between, Next))
      break;
    BB = Next;
  }
  return std::nullopt;
}

std::optional<Form>
MulModProver::Execution::evaluateInstruction(Instruction &I) {
  if (auto *Binary = dyn_cast<BinaryOperator>(&I))
    return evaluateBinary(*Binary);
  if (const APInt *Left; match(&I, m_FShl(m_Value(), m_Value(), m_APInt(Left))))
    return evaluateFunnel(I, Left->urem(getWidth(&I)));
  switch (I.getOpcode()) {
  case Instruction::Trunc:
    return evaluate(I.getOperand(0));
  case Instruction::ZExt:
  case Instruction::SExt:
    return getExact(I.getOperand(0), isa<SExtInst>(I));
  case Instruction::ICmp:
    return evaluateCompare(cast<ICmpInst>(I));
  case Instruction::Select:
    if (std::optional<bool> Taken = decide(I.getOperand(0)))
      return evaluate(I.getOperand(*Taken ? 1 : 2));
    return std::nullopt;
  case Instruction::PHI:
    return evaluatePhi(cast<PHINode>(I));
  default:
    return std::nullopt;
  }
}

std::optional<Form> MulModProver::Execution::evaluate(Value *V) {
  if (!V->getType()->isIntegerTy() || getWidth(V) > 64)
    return std::nullopt;
  if (auto *Constant = dyn_cast<ConstantInt>(V))
    return Form(Constant->getSExtValue());
  if (auto It = Values.find(V); It != Values.end())
    return It->second;
  auto *I = dyn_cast<Instruction>(V);
  // What comes before both inputs is no function of them.
  if (!I || isOverBudget() ||
      none_of(Inputs, [&](Value *Input) { return DT.dominates(Input, I); }))
    return std::nullopt;
  Values[V] = std::nullopt;
  std::optional<Form> F = evaluateInstruction(*I);
  return Values[V] = F;
}

MulModProver::Verdict MulModProver::Execution::check(Instruction &Result) {
  std::optional<Form> F = evaluate(&Result);
  if (!F || getWidth(&Result) < 16 ||
      !(getLowBits(*F - C.Expected, 16) == Form(0)))
    return Unproven;
  return getExact(&Result) == C.Expected ? Equal : LowHalfEqual;
}

MulModProver::MulModProver(std::array<Value *, 2> Inputs,
                           std::array<unsigned, 2> UpperBits,
                           const DominatorTree &DT) {
  for (Cell &C : Cell::coverAll(UpperBits))
    Executions.emplace_back(std::move(C), Inputs, DT);
}

bool MulModProver::isOverBudget() const {
  return any_of(Executions, [](auto &E) { return E.isOverBudget(); });
}

MulModProver::Verdict MulModProver::prove(Instruction &Result) {
  Verdict Weakest = Equal;
  for (Execution &E : Executions)
    if ((Weakest = std::min(Weakest, E.check(Result))) == Unproven)
      break;
  return Weakest;
}
