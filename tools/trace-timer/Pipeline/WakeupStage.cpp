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
  Entries[Self].IR = IR;
  Issue.reserve(Inst);

  for (const mca::ReadState &Read : Inst.getUses())
    for (MCRegUnit Unit : MRI.regunits(Read.getRegisterID()))
      if (std::optional<Token> Writer = Writers[unsigned(Unit)]) {
        if (!STI || !waitForBypass(*Writer, Read, Self))
          waitFor(*Writer, Self);
        Issue.updateRank(Entries[*Writer].IR);
      }
  if (Inst.isMemOp())
    orderAccess(Inst);
  for (const mca::WriteState &Write : Inst.getDefs())
    for (MCRegUnit Unit : MRI.regunits(Write.getRegisterID()))
      Writers[unsigned(Unit)] = Self;

  return Entries[Self].NumProducersLeft ? Error::success()
                                        : moveToTheNextStage(IR);
}

void WakeupStage::waitFor(Token Producer, Token Consumer) {
  Entries[Producer].Consumers.push_back(Consumer);
  ++Entries[Consumer].NumProducersLeft;
}

void WakeupStage::waitFor(std::deque<Barrier> &Barriers, Token Consumer) {
  if (Barriers.empty())
    return;
  Barriers.back().Waiting.push_back(Consumer);
  ++Entries[Consumer].NumProducersLeft;
}

void WakeupStage::useBypasses(const MCSubtargetInfo &Model) {
  STI = &Model;
  Issue.OnProgress = [this](const mca::Instruction &Inst) {
    releaseEarly(Inst);
  };
}

bool WakeupStage::waitForBypass(Token Producer, const mca::ReadState &Read,
                                Token Consumer) {
  const mca::Instruction &Inst = *Entries[Producer].IR.getInstruction();
  const mca::ReadDescriptor &Operand = Read.getDescriptor();
  int Saved = STI->getReadAdvanceCycles(
      STI->getSchedModel().getSchedClassDesc(Operand.SchedClassID),
      Operand.UseIndex, Inst.getDefs().front().getWriteResourceID());
  if (Saved <= 0)
    return false;
  if (!Inst.isExecuting() || Inst.getCyclesLeft() > Saved) {
    Entries[Producer].EarlyConsumers.emplace_back(Consumer, Saved);
    ++Entries[Consumer].NumProducersLeft;
  }
  return true;
}

void WakeupStage::releaseEarly(const mca::Instruction &Producer) {
  erase_if(Entries[Producer.getRCUTokenID()].EarlyConsumers,
           [&](std::pair<Token, int> Early) {
             if (Producer.getCyclesLeft() > Early.second)
               return false;
             release(Early.first);
             return true;
           });
}

void WakeupStage::orderAccess(mca::Instruction &Inst) {
  Token Self = Inst.getRCUTokenID();
  if (LSU.nextLoads())
    waitFor(Addresses, Self);
  if (LSU.nextWaitsForAllStores())
    waitFor(Stores, Self);

  if (LSU.nextStores()) {
    Entries[Self].Lifts.push_back(&Stores.emplace_back());
    // It follows the data, which in an atomic store follows the result.
    int AddressOperand = Inst.getDesc().Writes.empty() ? 1 : 2;
    for (const mca::ReadState &Read : Inst.getUses())
      if (LoadsWaitForAddresses &&
          Read.getDescriptor().OpIndex == AddressOperand)
        if (auto Writer =
                Writers[unsigned(*MRI.regunits(Read.getRegisterID()).begin())])
          Entries[*Writer].Lifts.push_back(&Addresses.emplace_back());
  }
  Inst.setLSUTokenID(LSU.admit(Inst, [&](const mca::Instruction &Producer) {
    waitFor(Producer.getRCUTokenID(), Self);
  }));
}

// The issue stage reports what has finished before it issues, so a consumer
// woken here can still issue in this cycle.
void WakeupStage::onEvent(const mca::HWInstructionEvent &Event) {
  if (Event.Type != mca::HWInstructionEvent::Executed)
    return;
  const mca::Instruction &Inst = *Event.IR.getInstruction();
  Token Self = Inst.getRCUTokenID();
  for (const mca::WriteState &Write : Inst.getDefs())
    for (MCRegUnit Unit : MRI.regunits(Write.getRegisterID()))
      if (Writers[unsigned(Unit)] == Self)
        Writers[unsigned(Unit)].reset();
  if (STI)
    releaseEarly(Inst);
  // Moved, so that a long list does not keep its memory.
  release(std::exchange(Entries[Self].Consumers, {}));

  for (Barrier *B : Entries[Self].Lifts)
    B->IsLifted = true;
  Entries[Self].Lifts.clear();
  for (std::deque<Barrier> *List : {&Addresses, &Stores})
    for (; !List->empty() && List->front().IsLifted; List->pop_front())
      release(List->front().Waiting);
}

void WakeupStage::release(ArrayRef<Token> Consumers) {
  for (Token Consumer : Consumers)
    if (--Entries[Consumer].NumProducersLeft == 0)
      wake(Entries[Consumer].IR);
}

void WakeupStage::wake(mca::InstRef &IR) {
  // MCA's scheduler would have counted these latencies down by now.
  for (mca::ReadState &Read : IR.getInstruction()->getUses())
    while (Read.isPending())
      Read.cycleEvent();
  IR.getInstruction()->update();
  cantFail(moveToTheNextStage(IR));
}
