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
  unsigned GroupID = NextGroupID++;
  if (QueueSize && (nextLoads() || nextStores()))
    Queue.push_back(GroupID);
  MemoryGroup &Group = *(Groups[GroupID] = std::make_unique<MemoryGroup>());
  Group.addInstruction();
  auto WaitFor = [&](const Write &Earlier) {
    Groups.at(Earlier.GroupID)->addSuccessor(&Group, /*IsDataDependent=*/true);
    OnProducer(*Earlier.Writer);
  };

  const Footprint &Touched = Announced.front();
  for (const Range &Read : Touched.Reads)
    forEachProducer(Read, WaitFor);
  for (const Range &Cells : Touched.Writes)
    record(Cells, {GroupID, &Inst});
  if (LastWrites.size() > SweepAt)
    forgetExecuted();
  Announced.pop_front();
  return GroupID;
}

unsigned AddressLSUnit::dispatch(const mca::InstRef &IR) {
  bool IsStore = nextStores(), Waits = nextWaitsForAllStores();
  unsigned GroupID =
      admit(*IR.getInstruction(), [](const mca::Instruction &) {});
  while (!Stores.empty() && !Groups.contains(Stores.front()))
    Stores.pop_front();
  if (Waits)
    for (unsigned Store : make_filter_range(
             Stores, [&](unsigned ID) { return Groups.contains(ID); }))
      Groups.at(Store)->addSuccessor(Groups.at(GroupID).get(),
                                     /*IsDataDependent=*/true);
  if (IsStore)
    Stores.push_back(GroupID);
  return GroupID;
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

/// Finds the last write to each cell of \p Read, if it is in flight.
void AddressLSUnit::forEachProducer(
    const Range &Read, function_ref<void(const Write &)> Callback) {
  unsigned Previous = 0;
  for (uint64_t Cell = Read.Begin, Left = Read.Size; Left;) {
    uint64_t Count = std::min(Left, BlockCells - Cell % BlockCells);
    auto Found = LastWrites.find({unsigned(Read.In), Cell / BlockCells});
    if (Found != LastWrites.end())
      for (const Write &W :
           ArrayRef(Found->second).slice(Cell % BlockCells, Count))
        if (std::exchange(Previous, W.GroupID) != W.GroupID && isInFlight(W))
          Callback(W);
    Cell += Count;
    Left -= Count;
  }
}

void AddressLSUnit::record(const Range &Cells, const Write &W) {
  for (uint64_t Cell = Cells.Begin, Left = Cells.Size; Left;) {
    uint64_t Count = std::min(Left, BlockCells - Cell % BlockCells);
    Block &B = LastWrites[{unsigned(Cells.In), Cell / BlockCells}];
    std::fill_n(&B[Cell % BlockCells], Count, W);
    Cell += Count;
    Left -= Count;
  }
}

/// The map at least doubles between two sweeps, so each write pays a constant.
void AddressLSUnit::forgetExecuted() {
  constexpr unsigned SmallestSweep = 64;
  decltype(LastWrites) Kept;
  for (const auto &[Key, Writes] : LastWrites)
    if (any_of(Writes, [&](const Write &W) { return isInFlight(W); }))
      Kept[Key] = Writes;
  LastWrites = std::move(Kept);
  SweepAt = std::max(SmallestSweep, 2 * LastWrites.size());
}
