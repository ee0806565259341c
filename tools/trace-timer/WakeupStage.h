// Keeps an instruction from MCA's scheduler until its producers have executed.
//
// The scheduler polls every waiting instruction in each cycle and after each
// issue. Cipher code keeps the window full, so that takes most of the time on
// a window of 128 and nearly all of it on the dataflow core. This stage,
// between dispatch and execution, wakes each instruction once instead.
//
// The cycle counts are unchanged as long as the model reads no operand early or
// late (ReadAdvance) and gives no unit a buffer of its own. No cx core does.

#ifndef XCRYPT_TRACE_TIMER_WAKEUPSTAGE_H
#define XCRYPT_TRACE_TIMER_WAKEUPSTAGE_H

#include "AddressLSUnit.h"

#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MCA/Stages/Stage.h"

namespace xcrypt {

/// Must be added as a listener of the execute stage that follows it.
class WakeupStage final : public llvm::mca::Stage,
                          public llvm::mca::HWEventListener {
public:
  WakeupStage(const llvm::MCRegisterInfo &MRI, AddressLSUnit &LSU)
      : MRI(MRI), LSU(LSU), Writers(MRI.getNumRegUnits()) {}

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

  struct Entry {
    llvm::mca::InstRef IR;
    unsigned NumProducersLeft = 0;
    llvm::SmallVector<Token, 4> Consumers;
  };

  std::optional<Token> &getWriter(llvm::MCRegister Reg) {
    return Writers[*MRI.regunits(Reg).begin()];
  }
  void wake(llvm::mca::InstRef &IR);

  const llvm::MCRegisterInfo &MRI;
  AddressLSUnit &LSU;
  /// By token.
  std::vector<Entry> Entries;
  /// By register unit: its last writer, until that has executed.
  std::vector<std::optional<Token>> Writers;
};

} // namespace xcrypt

#endif // XCRYPT_TRACE_TIMER_WAKEUPSTAGE_H
