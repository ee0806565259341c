//===- WakeupStage.h - Waiting for producers --------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Keeps an instruction from the issue stage until its producers have executed.
//
// MCA's scheduler polls every waiting instruction in each cycle and after each
// issue. Cipher code keeps the window full, so that takes most of the time on
// a window of 128 and nearly all of it on the dataflow core. This stage,
// between dispatch and issue, wakes each instruction once instead.
//
// The cycle counts are unchanged as long as the model reads no operand early or
// late (ReadAdvance) and gives no unit a buffer of its own. No cx core does.
//
// It also holds a sync until all earlier stores have executed, and can hold
// each load until they all have their addresses.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRACE_TIMER_PIPELINE_WAKEUPSTAGE_H
#define XCRYPT_TRACE_TIMER_PIPELINE_WAKEUPSTAGE_H

#include "Pipeline/AddressLSUnit.h"
#include "Pipeline/IssueStage.h"

#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MCA/Stages/Stage.h"

namespace xcrypt {

/// Must be added as a listener of the issue stage that follows it.
class WakeupStage final : public llvm::mca::Stage,
                          public llvm::mca::HWEventListener {
public:
  WakeupStage(const llvm::MCRegisterInfo &MRI, AddressLSUnit &LSU,
              IssueStage &Issue, bool LoadsWaitForAddresses)
      : MRI(MRI), LSU(LSU), Issue(Issue),
        LoadsWaitForAddresses(LoadsWaitForAddresses),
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

  /// Something that has yet to happen, and the instructions from there to the
  /// next barrier that wait for it and for all the barriers before it.
  struct Barrier {
    bool IsLifted = false;
    llvm::SmallVector<Token, 4> Waiting;
  };

  struct Entry {
    llvm::mca::InstRef IR;
    unsigned NumProducersLeft = 0;
    llvm::SmallVector<Token, 4> Consumers;
    /// The barriers that this lifts when it has executed.
    llvm::SmallVector<Barrier *, 1> Lifts;
  };

  void waitFor(Token Producer, Token Consumer);
  void waitFor(std::deque<Barrier> &Barriers, Token Consumer);
  void orderAccess(llvm::mca::Instruction &Inst);
  void release(llvm::ArrayRef<Token> Consumers);
  void wake(llvm::mca::InstRef &IR);

  const llvm::MCRegisterInfo &MRI;
  AddressLSUnit &LSU;
  IssueStage &Issue;
  bool LoadsWaitForAddresses;
  /// From the oldest store that has no address yet, and that has not executed.
  std::deque<Barrier> Addresses, Stores;
  /// By token.
  std::vector<Entry> Entries;
  /// By register unit: its last writer, until that has executed.
  std::vector<std::optional<Token>> Writers;
};

} // namespace xcrypt

#endif // XCRYPT_TRACE_TIMER_PIPELINE_WAKEUPSTAGE_H
