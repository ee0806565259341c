//===- FetchStage.h - Stalls of the front end -------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Stops the flow of instructions for cache misses and mispredicted branches.
//
// The trace has no wrong path, so nothing is fetched from a mispredicted branch
// until it has executed and the front end has refilled.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRACE_TIMER_PIPELINE_FETCHSTAGE_H
#define XCRYPT_TRACE_TIMER_PIPELINE_FETCHSTAGE_H

#include "llvm/MCA/Stages/Stage.h"

#include <deque>

namespace xcrypt {

class FetchStage final : public llvm::mca::Stage {
public:
  struct Fetch {
    /// Whole cycles in which nothing arrives, before this instruction does.
    unsigned Delay = 0;
    bool Mispredicted = false;
  };

  explicit FetchStage(unsigned RefillCycles) : RefillCycles(RefillCycles) {}

  /// Every instruction is announced, in program order, before MCA sees it.
  void announce(Fetch F) { Announced.push_back(F); }

  bool hasWorkToComplete() const override { return false; }
  bool isAvailable(const llvm::mca::InstRef &IR) const override;
  llvm::Error execute(llvm::mca::InstRef &IR) override;
  llvm::Error cycleStart() override;
  llvm::Error cycleEnd() override;

private:
  unsigned RefillCycles;
  std::deque<Fetch> Announced;
  /// The mispredicted branch, until it has executed.
  const llvm::mca::Instruction *Unresolved = nullptr;
  unsigned RefillCyclesLeft = 0;
  bool FetchedThisCycle = false;
};

} // namespace xcrypt

#endif // XCRYPT_TRACE_TIMER_PIPELINE_FETCHSTAGE_H
