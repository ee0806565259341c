//===- Lowering.h - Steps as instructions -----------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A lowering is one family of instructions. It knows which steps they make and
// how, and nothing of the code that they replace.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_ROUNDS_LOWERING_H
#define XCRYPT_TRANSFORMS_ROUNDS_LOWERING_H

#include "XCrypt/Transforms/Rounds/Recipe.h"
#include "XCrypt/Transforms/Rounds/Steps.h"

namespace llvm::xcrypt {

class Lowering {
public:
  virtual ~Lowering() = default;

  /// The size of the states that it takes, and of the registers that hold them.
  virtual unsigned getStateBytes() const = 0;
  virtual unsigned getRegisterBytes() const = 0;

  /// The instruction that makes \p S. Empty if there is none.
  virtual StringRef getMnemonic(const Step &S) const = 0;

  /// S(State) ^ Key ^ InvMixColumns(InnerKey). The last is empty unless \p S is
  /// DecryptMix and canUnmix().
  virtual Registers lower(Recipe &R, const Step &S, const Registers &State,
                          const Registers &Key,
                          const Registers &InnerKey) const = 0;

  /// InvMixColumns(Columns) ^ Key, for one register.
  virtual Value *unmix(Recipe &R, Value *Columns, Value *Key) const {
    llvm_unreachable("it cannot unmix");
  }
  virtual bool canUnmix() const { return false; }

  /// What the instructions expect in the on-chip tables, if they read those.
  virtual const ChipTables *getTables() const { return nullptr; }

  /// Those that only substitute come before those that mix.
  virtual SmallVector<const Step *, 6> getSteps() const {
    SmallVector<const Step *, 6> Own;
    for (const Step &S : getRatifiedSteps())
      if (S.Bytes == getStateBytes() && !getMnemonic(S).empty())
        Own.push_back(&S);
    return Own;
  }
};

/// Zkne, Zknd and Zksed, for states of 16 bytes or of 4.
std::unique_ptr<Lowering> createScalarLowering(const Machine &M,
                                               unsigned StateBytes);

/// Zvkned, for states of 16 bytes.
std::unique_ptr<Lowering> createVectorLowering(const Machine &M);

/// The on-chip tables, for as many of \p Wanted as fit. Its own steps have the
/// same tables as those, and if it can the same constants.
std::unique_ptr<Lowering> createChipLowering(const Machine &M,
                                             ArrayRef<Step> Wanted,
                                             unsigned StateBytes);

/// The same with a state of 16 bytes in a vector.
std::unique_ptr<Lowering> createVectorChipLowering(const Machine &M,
                                                   ArrayRef<Step> Wanted);

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_ROUNDS_LOWERING_H
