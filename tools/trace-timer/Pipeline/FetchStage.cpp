//===- FetchStage.cpp - Stalls of the front end ---------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Pipeline/FetchStage.h"

using namespace llvm;
using namespace xcrypt;

bool FetchStage::isAvailable(const mca::InstRef &IR) const {
  return !Unresolved && !RefillCyclesLeft && !Announced.front().Delay &&
         checkNextStage(IR);
}

Error FetchStage::execute(mca::InstRef &IR) {
  if (Announced.front().Mispredicted)
    Unresolved = IR.getInstruction();
  Announced.pop_front();
  FetchedThisCycle = true;
  return moveToTheNextStage(IR);
}

// The later stages have started this cycle already, and an instruction that
// they retired is freed only at its end.
Error FetchStage::cycleStart() {
  FetchedThisCycle = false;
  if (Unresolved && (Unresolved->isExecuted() || Unresolved->isRetired())) {
    Unresolved = nullptr;
    RefillCyclesLeft = RefillCycles;
  }
  return Error::success();
}

Error FetchStage::cycleEnd() {
  if (Unresolved || FetchedThisCycle || Announced.empty())
    return Error::success();
  if (RefillCyclesLeft)
    --RefillCyclesLeft;
  else if (Announced.front().Delay)
    --Announced.front().Delay;
  return Error::success();
}
