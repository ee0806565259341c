//===- WakeupStage.cpp - Waiting for producers ----------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Pipeline/WakeupStage.h"

using namespace llvm;
using namespace xcrypt;

Error WakeupStage::execute(mca::InstRef &IR) {
  mca::Instruction &Inst = *IR.getInstruction();
  Token Self = Inst.getRCUTokenID();
  if (Self >= Entries.size())
    Entries.resize(Self + 1);

  unsigned NumProducers = 0;
  auto WaitFor = [&](Token Producer) {
    Entries[Producer].Consumers.push_back(Self);
    ++NumProducers;
  };
  for (const mca::ReadState &Read : Inst.getUses())
    if (std::optional<Token> Writer = getWriter(Read.getRegisterID()))
      WaitFor(*Writer);
  if (LoadsWaitForAddresses && Inst.isMemOp()) {
    if (LSU.nextLoads() && !Barriers.empty()) {
      Barriers.back().Loads.push_back(Self);
      ++NumProducers;
    }
    if (LSU.nextStores())
      addBarrier(Inst);
  }
  for (const mca::WriteState &Write : Inst.getDefs())
    getWriter(Write.getRegisterID()) = Self;
  if (Inst.isMemOp())
    Inst.setLSUTokenID(LSU.admit(Inst, [&](const mca::Instruction &Producer) {
      WaitFor(Producer.getRCUTokenID());
    }));

  Entries[Self].IR = IR;
  Entries[Self].NumProducersLeft = NumProducers;
  return NumProducers ? Error::success() : moveToTheNextStage(IR);
}

void WakeupStage::addBarrier(const mca::Instruction &Store) {
  // It follows the data in a plain store, and the result in an atomic one.
  constexpr int AddressOperand = 1;
  for (const mca::ReadState &Read : Store.getUses())
    if (Read.getDescriptor().OpIndex == AddressOperand)
      if (std::optional<Token> Writer = getWriter(Read.getRegisterID()))
        Entries[*Writer].Addressed.push_back(&Barriers.emplace_back());
}

// The execute stage reports what has finished before it issues, so a consumer
// woken here can still issue in this cycle.
void WakeupStage::onEvent(const mca::HWInstructionEvent &Event) {
  if (Event.Type != mca::HWInstructionEvent::Executed)
    return;
  const mca::Instruction &Inst = *Event.IR.getInstruction();
  Token Self = Inst.getRCUTokenID();
  for (const mca::WriteState &Write : Inst.getDefs())
    if (auto &Writer = getWriter(Write.getRegisterID()); Writer == Self)
      Writer.reset();
  release(Entries[Self].Consumers);
  Entries[Self].Consumers.clear();

  for (Barrier *Store : Entries[Self].Addressed)
    Store->HasAddress = true;
  Entries[Self].Addressed.clear();
  for (; !Barriers.empty() && Barriers.front().HasAddress; Barriers.pop_front())
    release(Barriers.front().Loads);
}

void WakeupStage::release(ArrayRef<Token> Consumers) {
  for (Token Consumer : Consumers)
    if (--Entries[Consumer].NumProducersLeft == 0)
      wake(Entries[Consumer].IR);
}

void WakeupStage::wake(mca::InstRef &IR) {
  // The scheduler would have counted these latencies down by now.
  for (mca::ReadState &Read : IR.getInstruction()->getUses())
    while (Read.isPending())
      Read.cycleEvent();
  IR.getInstruction()->update();
  cantFail(moveToTheNextStage(IR));
}
