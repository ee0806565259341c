//===- Differences.cpp - Where two runs differ ----------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Walks two runs in step. After a branch that they take differently, both skip
// to its post-dominator in the control flow that they executed. Resuming at
// just any common instruction could pair different iterations of a loop, and
// blame all that depends on its counter.
//
//===----------------------------------------------------------------------===//

#include "Differences.h"

#include "encodings.h"

#include "llvm/ADT/DenseSet.h"

using namespace llvm;
using namespace xcrypt;

/// Stands for the end of a call, where there would be the next pc.
static constexpr uint64_t Exit = 0;

namespace {

/// The edges that runs took within their calls; a call is one node.
class FlowGraph {
public:
  void add(const Observation &Run);
  /// The first pc after step \p Branch that every path from there reaches.
  uint64_t findJoin(const Observation &Run, size_t Branch);

private:
  bool canExitAvoiding(uint64_t From, uint64_t Avoided) const;

  DenseMap<uint64_t, SmallDenseSet<uint64_t, 2>> Successors;
  DenseMap<uint64_t, uint64_t> Joins;
};

} // namespace

void FlowGraph::add(const Observation &Run) {
  // The latest step of each call in progress.
  SmallVector<const Step *> Stack;
  for (const Step &S : Run) {
    while (!Stack.empty() && Stack.back()->Frame > S.Frame)
      Successors[Stack.pop_back_val()->PC].insert(Exit);
    if (!Stack.empty() && Stack.back()->Frame == S.Frame)
      Successors[Stack.pop_back_val()->PC].insert(S.PC);
    if (S.Frame)
      Stack.push_back(&S);
  }
}

bool FlowGraph::canExitAvoiding(uint64_t From, uint64_t Avoided) const {
  DenseSet<uint64_t> Seen{From, Avoided};
  SmallVector<uint64_t> Worklist{From};
  while (!Worklist.empty()) {
    for (uint64_t To : Successors.at(Worklist.pop_back_val())) {
      if (To == Exit)
        return true;
      if (Seen.insert(To).second)
        Worklist.push_back(To);
    }
  }
  return false;
}

uint64_t FlowGraph::findJoin(const Observation &Run, size_t Branch) {
  const Step &From = Run[Branch];
  auto [Join, IsNew] = Joins.try_emplace(From.PC, Exit);
  if (!IsNew)
    return Join->second;
  DenseSet<uint64_t> Tried{From.PC};
  for (size_t I = Branch + 1; Run[I].Frame >= From.Frame; ++I)
    if (Run[I].Frame == From.Frame && Tried.insert(Run[I].PC).second &&
        !canExitAvoiding(From.PC, Run[I].PC))
      return Join->second = Run[I].PC;
  return Exit;
}

/// The next step after \p From at \p Join in the same call, or after that call.
static size_t skipTo(const Observation &Run, size_t From, uint64_t Join) {
  uint32_t Frame = Run[From].Frame;
  size_t I = From + 1;
  while (Run[I].Frame > Frame || (Run[I].Frame == Frame && Run[I].PC != Join))
    ++I;
  return I;
}

void xcrypt::findDifferences(const Observation &A, const Observation &B,
                             function_ref<void(Difference, size_t)> Report) {
  std::optional<FlowGraph> Flow;
  size_t I = 0, J = 0;
  while (I + 1 != A.size() && J + 1 != B.size() && A[I].PC == B[J].PC) {
    if (A[I].Exposed != B[J].Exposed)
      Report(isDivision(A[I].Encoding) ? Difference::Operand
                                       : Difference::Address,
             I);
    if (A[I + 1].PC == B[J + 1].PC || !A[I].Frame) {
      ++I;
      ++J;
      continue;
    }
    Report(Difference::Branch, I);
    if (!Flow) {
      Flow.emplace().add(A);
      Flow->add(B);
    }
    uint64_t Join = Flow->findJoin(A, I);
    I = skipTo(A, I, Join);
    J = skipTo(B, J, Join);
  }
  // Runs can also stay apart because one exited in the middle of a call, but
  // the branch that led there has been reported.
  if ((I + 1 != A.size() || J + 1 != B.size()) &&
      (A[I].Frame == I || !A[I].Frame) && (B[J].Frame == J || !B[J].Frame))
    Report(Difference::Calls, I);
}
