//===- AddressLSUnit.cpp - Dependences through memory ---------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Pipeline/AddressLSUnit.h"

using namespace llvm;
using namespace xcrypt;

unsigned AddressLSUnit::admit(const mca::Instruction &Inst,
                              ProducerCallback OnProducer) {
  unsigned GroupID = createMemoryGroup();
  if (QueueSize && (nextLoads() || nextStores()))
    Queue.push_back(GroupID);
  mca::MemoryGroup &Group = getGroup(GroupID);
  Group.addInstruction();
  auto WaitFor = [&](const Write &Earlier) {
    if (!isValidGroupID(Earlier.GroupID))
      return;
    getGroup(Earlier.GroupID).addSuccessor(&Group, /*IsDataDependent=*/true);
    OnProducer(*Earlier.Writer);
  };

  const Footprint &Touched = Announced.front();
  if (Touched.WaitsForAllStores)
    for_each(getWrites(Space::Memory), WaitFor);
  for (const Range &Read : Touched.Reads)
    forEachProducer(Read, WaitFor);
  for (const Range &Cells : Touched.Writes)
    getWrites(Cells.In).push_back({Cells, GroupID, &Inst});
  Announced.pop_front();
  return GroupID;
}

unsigned AddressLSUnit::dispatch(const mca::InstRef &IR) {
  const mca::Instruction &Inst = *IR.getInstruction();
  if (unsigned GroupID = Inst.getLSUTokenID())
    return GroupID;
  return admit(Inst, [](const mca::Instruction &) {});
}

AddressLSUnit::Status AddressLSUnit::isAvailable(const mca::InstRef &IR) const {
  const mca::Instruction &Inst = *IR.getInstruction();
  bool Waits = QueueSize && Queue.size() == QueueSize && Inst.isMemOp() &&
               !Inst.getLSUTokenID() && (nextLoads() || nextStores());
  return Waits ? LSU_LQUEUE_FULL : LSU_AVAILABLE;
}

void AddressLSUnit::onInstructionRetired(const mca::InstRef &IR) {
  if (!Queue.empty() && Queue.front() == IR.getInstruction()->getLSUTokenID())
    Queue.pop_front();
}

bool AddressLSUnit::inMemory(ArrayRef<Range> Ranges) {
  return any_of(Ranges, [](const Range &R) { return R.In == Space::Memory; });
}

std::deque<AddressLSUnit::Write> &AddressLSUnit::getWrites(Space In) {
  std::deque<Write> &List = Writes[unsigned(In)];
  while (!List.empty() && !isValidGroupID(List.front().GroupID))
    List.pop_front();
  return List;
}

/// One bit for each cell of \p Read, which has at most 64, that \p Other
/// covers.
static uint64_t getOverlap(const Range &Read, const Range &Other) {
  uint64_t Begin = std::max(Read.Begin, Other.Begin);
  uint64_t End = std::min(Read.Begin + Read.Size, Other.Begin + Other.Size);
  return Begin < End ? maxUIntN(End - Begin) << (Begin - Read.Begin) : 0;
}

/// Finds the last write to each cell of \p Read.
void AddressLSUnit::forEachProducer(
    const Range &Read, function_ref<void(const Write &)> Callback) {
  uint64_t Unresolved = getOverlap(Read, Read);
  for (const Write &Earlier : reverse(getWrites(Read.In))) {
    uint64_t Produced = getOverlap(Read, Earlier.Cells) & Unresolved;
    if (!Produced)
      continue;
    Callback(Earlier);
    Unresolved &= ~Produced;
    if (!Unresolved)
      return;
  }
}
