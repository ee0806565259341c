//===- WakeupStage.h - Waiting for producers --------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Keeps an instruction from MCA's scheduler until its producers have executed.
//
// The scheduler polls every waiting instruction in each cycle and after each
// issue. Cipher code keeps the window full, so that takes most of the time on
// a window of 128 and nearly all of it on the dataflow core. This stage,
// between dispatch and execution, wakes each instruction once instead.
//
// The cycle counts are unchanged as long as the model reads no operand early or
// late (ReadAdvance) and gives no unit a buffer of its own. No cx core does.
//
// It can also hold each load until all earlier stores have their addresses.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRACE_TIMER_PIPELINE_WAKEUPSTAGE_H
#define XCRYPT_TRACE_TIMER_PIPELINE_WAKEUPSTAGE_H

#include "Pipeline/AddressLSUnit.h"

#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MCA/Stages/Stage.h"

namespace xcrypt {

/// Must be added as a listener of the execute stage that follows it.
class WakeupStage final : public llvm::mca::Stage,
                          public llvm::mca::HWEventListener {
public:
  WakeupStage(const llvm::MCRegisterInfo &MRI, AddressLSUnit &LSU,
              bool LoadsWaitForAddresses)
      : MRI(MRI), LSU(LSU), LoadsWaitForAddresses(LoadsWaitForAddresses),
        Writers(MRI.getNumRegUnits()) {}

  bool hasWorkToComplete() const override { return false; }
  bool isAvailable(const llvm::mca::InstRef &IR) const override {
    return checkNextStage(IR);
  }
  llvm::Error execute(llvm::mca::InstRef &IR) override;

  using HWEventListener::onEvent;
  void onEvent(const llvm::mca::HWInstructionEvent &Event) override;

private:
  /// An instruction's token in the reorder buffer.
  using Token = unsigned;

  /// A store that was dispatched before its address was known, and the loads
  /// between it and the next such store.
  struct Barrier {
    bool HasAddress = false;
    llvm::SmallVector<Token, 4> Loads;
  };

  struct Entry {
    llvm::mca::InstRef IR;
    unsigned NumProducersLeft = 0;
    llvm::SmallVector<Token, 4> Consumers;
    /// The stores whose address this produces.
    llvm::SmallVector<Barrier *, 1> Addressed;
  };

  std::optional<Token> &getWriter(llvm::MCRegister Reg) {
    return Writers[*MRI.regunits(Reg).begin()];
  }
  void addBarrier(const llvm::mca::Instruction &Store);
  void release(llvm::ArrayRef<Token> Consumers);
  void wake(llvm::mca::InstRef &IR);

  const llvm::MCRegisterInfo &MRI;
  AddressLSUnit &LSU;
  bool LoadsWaitForAddresses;
  /// From the oldest store that has no address yet.
  std::deque<Barrier> Barriers;
  /// By token.
  std::vector<Entry> Entries;
  /// By register unit: its last writer, until that has executed.
  std::vector<std::optional<Token>> Writers;
};

} // namespace xcrypt

#endif // XCRYPT_TRACE_TIMER_PIPELINE_WAKEUPSTAGE_H
