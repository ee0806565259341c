//===- Planner.h - From the outputs of a cone back to its inputs -*- C++
//-*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Asked for some bytes, the planner splits them into terms, which a step makes
// from the bytes of its indices; choices, which new phis and selects make from
// the same bytes of their operands; and inputs. Each of those is asked for in
// turn, once. A loop closes when it is asked for what it has already promised,
// so the new phis hold the indices, wherever the old ones cut the round.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_ROUNDS_PLANNER_H
#define XCRYPT_TRANSFORMS_ROUNDS_PLANNER_H

#include "XCrypt/Transforms/Rounds/Lowering.h"
#include "XCrypt/Transforms/Rounds/Match.h"
#include "XCrypt/Transforms/Rounds/MoveBits.h"

namespace llvm::xcrypt {

class Planner {
public:
  /// \p Places may be null.
  Planner(Recipe &R, const Lowering &Target, const Layout *Places,
          const Cone &C, XorSums &Sums);

  /// \p Bytes are a whole state of the lowering's.
  Registers need(Bundle Bytes);

  /// Where the bits of \p Word would be in a register, if it were held like the
  /// carried word that it comes from. Empty if there is none.
  SmallVector<BitMove, 0> findForm(XorSum Word) const;

  /// Gives the new phis their operands.
  void finish();

  /// Notes that the terms of \p Sum stay as they are.
  void leave(const XorSum &Sum);
  const SmallPtrSetImpl<const Value *> &getLeft() const { return Left; }

  /// Each step that was used, and where first.
  const MapVector<const Step *, DebugLoc> &getUsage() const { return Used; }

private:
  /// A bundle as an xor of simpler ones.
  struct Parts {
    std::optional<Match> Terms;
    SmallVector<Bundle, 2> Plain;
    /// Terms that a step makes in another order than they are needed.
    SmallVector<std::pair<Match, Order>, 0> Shuffled;
    /// Each with its two arms.
    SmallVector<std::tuple<Value *, Bundle, Bundle>, 0> Selects;
    SmallVector<std::pair<BasicBlock *, Bundle>, 1> Phis;
    Bundle Inputs;
  };

  bool isWholeWord(const Bundle &Bytes, unsigned Source) const;
  Bundle expand(Bundle Bytes) const;
  bool addShuffled(const Bundle &Terms, const Order &To, Parts &P) const;
  Bundle complete(Bundle Carried) const;
  void splitNames(Parts &P);
  void splitTerms(Parts &P);
  void splitChoices(Parts &P);
  Parts split(const Bundle &Bytes);
  Registers getPhis(BasicBlock *BB, const Bundle &Choices);
  Registers takeInnerKey(Bundle &Inputs);
  Registers lower(const Match &Terms, const Registers &Key,
                  const Registers &InnerKey);
  Registers build(Parts &P);

  Recipe &R;
  const Lowering &Target;
  SmallVector<const Step *, 6> Steps;
  const Layout *Places;
  const Cone &C;
  XorSums &Sums;

  /// For each carried word, the first state that reads it, without its keys.
  DenseMap<unsigned, Bundle> Homes;
  std::map<Bundle, Registers> Built, Phis;
  /// The bundles that each chooser has been asked for.
  DenseMap<Value *, std::set<Bundle>> Promised;
  SmallVector<std::pair<BasicBlock *, Bundle>, 0> Open;
  MapVector<const Step *, DebugLoc> Used;
  SmallPtrSet<const Value *, 16> Left;
};

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_ROUNDS_PLANNER_H
