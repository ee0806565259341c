//===- MulModProver.h - Proving a value equal to mulmod ---------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Executes a value's definition symbolically in each Cell, following whichever
// branches and selects the Cell decides, and compares it with the right answer.
// The Cells hold all inputs and the arithmetic is exact, so success is a proof.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_MULMODPROVER_H
#define XCRYPT_ANALYSIS_MULMODPROVER_H

#include "XCrypt/Analysis/LinearForm.h"
#include "llvm/ADT/DenseMap.h"

namespace llvm {
class BasicBlock;
class BinaryOperator;
class DominatorTree;
class ICmpInst;
class Instruction;
class PHINode;
class Value;

namespace xcrypt {

/// The blocks strictly between \p Join's immediate dominator and \p Join, if
/// they are few and no loop through \p Join stays among them.
std::optional<SmallVector<BasicBlock *, 4>>
getBlocksBefore(BasicBlock *Join, const DominatorTree &DT);

class MulModProver {
public:
  /// Input I may have \p UpperBits[I] bits above its low 16.
  MulModProver(std::array<Value *, 2> Inputs, std::array<unsigned, 2> UpperBits,
               const DominatorTree &DT);

  enum Verdict { Unproven, LowHalfEqual, Equal };
  Verdict prove(Instruction &Result);

  /// The budget: how many values are evaluated in one Cell.
  static constexpr unsigned MaxValues = 128;
  bool isOverBudget() const;

private:
  /// Each value is a Form modulo two to the power of its width.
  class Execution {
  public:
    Execution(Cell C, std::array<Value *, 2> Inputs, const DominatorTree &DT);

    Verdict check(Instruction &Result);
    bool isOverBudget() const { return Values.size() >= MaxValues; }

  private:
    std::optional<Form> evaluate(Value *V);
    std::optional<Form> evaluateInstruction(Instruction &I);
    std::optional<Form> evaluateBinary(BinaryOperator &I);
    std::optional<Form> evaluateBitwise(BinaryOperator &I, Form X, Form Y);
    std::optional<Form> evaluateCompare(ICmpInst &I);
    std::optional<Form> evaluateFunnel(Instruction &I, unsigned Left);
    std::optional<Form> evaluatePhi(PHINode &Phi);
    std::optional<Form> getLowBits(const Form &F, unsigned Bits) const;
    std::optional<Form> getExact(Value *V, bool IsSigned = false);
    std::optional<bool> decide(Value *Condition);

    Cell C;
    std::array<Value *, 2> Inputs;
    const DominatorTree &DT;
    DenseMap<Value *, std::optional<Form>> Values;
  };

  SmallVector<Execution, 0> Executions;
};

} // namespace xcrypt
} // namespace llvm

#endif // XCRYPT_ANALYSIS_MULMODPROVER_H
