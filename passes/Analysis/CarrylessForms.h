//===- CarrylessForms.h - Which forms are products --------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A value that is an xor of conditional shifts is a carry-less product if those
// are exactly a product's:
//
//   clmul(A, B) = xor over J of  (bit J of B) ? A << J : 0
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_CARRYLESSFORMS_H
#define XCRYPT_ANALYSIS_CARRYLESSFORMS_H

#include "XCrypt/Analysis/Bilinear.h"
#include "XCrypt/Analysis/CarrylessMultiply.h"
#include <unordered_map>

namespace llvm::xcrypt {

/// The forms of values, and the inputs that those name.
class Forms {
public:
  /// Fewer conditional shifts are not worth a multiplication.
  static constexpr unsigned MinShifts = 7, MinShiftsPerProduct = 4;
  static constexpr unsigned MaxProducts = 4;
  /// The budget, which keeps the time linear in the size of the function.
  static constexpr unsigned MaxTerms = MaxProducts * Bilinear::MaxWidth;

  /// Whether \p Form is one shift of an input, or a mask made from one bit. Any
  /// other that is to be multiplied has to be an input itself.
  static bool isPlain(const Bilinear &Form);

  /// Null if \p V is not an integer of a width that forms can have. A value
  /// that has no form yet becomes an input.
  const Bilinear *get(Value *V);
  const Bilinear *lookup(Value *V) const {
    auto It = Known.find(V);
    return It == Known.end() ? nullptr : &It->second;
  }
  void set(Value *V, Bilinear Form) {
    Known.insert_or_assign(V, std::move(Form));
  }
  void forget(Value *V) { Known.erase(V); }

  /// An input that is no value of the function.
  Bilinear::Input addUnnamedInput() {
    Inputs.push_back(nullptr);
    return Inputs.size() - 1;
  }
  /// Null for an unnamed input, and for None.
  Value *getValue(Bilinear::Input N) const { return Inputs[N]; }
  bool hasUnnamedInput(const Bilinear &Form) const;

  /// The form of \p I if it multiplies factors with holes. The bits that a
  /// carry may reach are an unnamed input.
  std::optional<Bilinear> evaluateProductWithHoles(Instruction &I);

  std::optional<CarrylessSum> matchSum(Instruction *Result,
                                       const Bilinear &Form) const;

private:
  std::unordered_map<Value *, Bilinear> Known;
  std::vector<Value *> Inputs{nullptr};
};

/// Gives the form of a load, from those of other values. Those are null if they
/// have none.
using LoadEvaluator = function_ref<std::optional<Bilinear>(
    LoadInst &, function_ref<const Bilinear *(Value *)>)>;

/// Runs a small loop that only computes, and always makes the same trips.
/// Returns its values that are used after it, whose forms are then in \p
/// Values. The inputs of those are defined before the loop.
std::optional<SmallVector<Instruction *, 2>>
runLoop(Loop &L, const LoopInfo &LI, const DominatorTree &DT, Forms &Values,
        LoadEvaluator EvaluateLoad = nullptr);

} // namespace llvm::xcrypt

#endif // XCRYPT_ANALYSIS_CARRYLESSFORMS_H
