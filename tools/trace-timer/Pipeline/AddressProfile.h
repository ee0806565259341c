//===- AddressProfile.h - Cycles by address ---------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Charges each cycle to the oldest instruction that has not retired, as a
// sampling profiler on a real core would.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRACE_TIMER_PIPELINE_ADDRESSPROFILE_H
#define XCRYPT_TRACE_TIMER_PIPELINE_ADDRESSPROFILE_H

#include "llvm/MCA/HWEventListener.h"

#include <deque>
#include <unordered_map>

namespace xcrypt {

class AddressProfile final : public llvm::mca::HWEventListener {
public:
  struct Cost {
    uint64_t Executions = 0, Cycles = 0;
  };

  /// Every instruction is announced, in program order, before MCA sees it.
  void announce(uint64_t PC) { InFlight.push_back({&count(PC), false}); }
  /// For each further operation of an instruction that MCA sees as several.
  void announcePart(uint64_t PC) { InFlight.push_back({&Costs[PC], false}); }
  /// For one that MCA sees as part of another.
  Cost &count(uint64_t PC) {
    Cost &C = Costs[PC];
    ++C.Executions;
    return C;
  }
  /// MCA numbers the next instruction 0.
  void restart() {
    InFlight.clear();
    Oldest = 0;
  }

  const std::unordered_map<uint64_t, Cost> &getCosts() const { return Costs; }

  using HWEventListener::onEvent;
  void onEvent(const llvm::mca::HWInstructionEvent &Event) override {
    if (Event.Type == llvm::mca::HWInstructionEvent::Retired)
      InFlight[Event.IR.getSourceIndex() - Oldest].Retired = true;
  }

  /// The cycle in which a call's last instruction retires goes to that one.
  void onCycleEnd() override {
    for (; InFlight.size() > 1 && InFlight.front().Retired; ++Oldest)
      InFlight.pop_front();
    if (!InFlight.empty())
      ++InFlight.front().Charged->Cycles;
  }

private:
  struct Entry {
    Cost *Charged;
    bool Retired;
  };

  std::unordered_map<uint64_t, Cost> Costs;
  std::deque<Entry> InFlight;
  /// MCA's number for the first of those.
  unsigned Oldest = 0;
};

} // namespace xcrypt

#endif // XCRYPT_TRACE_TIMER_PIPELINE_ADDRESSPROFILE_H
