//===- AddressLSUnit.h - Dependences through memory -------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A load/store unit that knows what each instruction really touches.
//
// llvm-mca's own either makes every load wait for every store or none. Here a
// read waits only for the writes that produce its bytes. Writes wait for
// nothing, as if they were queued until retirement.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRACE_TIMER_PIPELINE_ADDRESSLSUNIT_H
#define XCRYPT_TRACE_TIMER_PIPELINE_ADDRESSLSUNIT_H

#include "Footprint.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/MCA/HardwareUnits/LSUnit.h"

#include <array>
#include <deque>

namespace xcrypt {

// LSUnitBase would do as a base, but the in-order stage asks for an LSUnit.
class AddressLSUnit final : public llvm::mca::LSUnit {
public:
  /// The queue holds what reads or writes memory, from dispatch to retirement.
  /// A size of 0 sets no limit.
  AddressLSUnit(const llvm::MCSchedModel &Model, unsigned QueueSize)
      : LSUnit(Model), QueueSize(Model.isOutOfOrder() ? QueueSize : 0) {}

  using ProducerCallback =
      llvm::function_ref<void(const llvm::mca::Instruction &)>;

  /// Every memory operation is announced, in program order, before MCA sees it.
  void announce(Footprint Touched) { Announced.push_back(std::move(Touched)); }

  /// Whether the next announced operation reads, or writes, memory itself.
  bool nextLoads() const { return inMemory(Announced.front().Reads); }
  bool nextStores() const { return inMemory(Announced.front().Writes); }
  bool nextWaitsForAllStores() const {
    return Announced.front().WaitsForAllStores;
  }

  /// Makes \p Inst, the next announced operation, wait for the last writers
  /// of what it reads, and reports those that have not executed. Returns its
  /// memory group.
  unsigned admit(const llvm::mca::Instruction &Inst,
                 ProducerCallback OnProducer);

  /// For the in-order stage: admits the instruction, and also makes it wait for
  /// all stores if it must.
  unsigned dispatch(const llvm::mca::InstRef &IR) override;

  Status isAvailable(const llvm::mca::InstRef &IR) const override;
  void onInstructionRetired(const llvm::mca::InstRef &IR) override;

  /// The base class only keeps statistics here, by visiting every group.
  void cycleEvent() override {}

private:
  struct Write {
    unsigned GroupID = 0;
    /// Valid while the group is, which is until it has executed.
    const llvm::mca::Instruction *Writer = nullptr;
  };

  /// Most accesses lie within one block.
  static constexpr unsigned BlockCells = 8;
  using Block = std::array<Write, BlockCells>;

  static bool inMemory(llvm::ArrayRef<Range> Ranges);
  bool isInFlight(const Write &W) const { return Groups.contains(W.GroupID); }
  void forEachProducer(const Range &Read,
                       llvm::function_ref<void(const Write &)> Callback);
  void record(const Range &Cells, const Write &W);
  void forgetExecuted();

  unsigned QueueSize;
  /// The groups of the operations in the queue, if it has a limit.
  std::deque<unsigned> Queue;
  std::deque<Footprint> Announced;
  /// The last write to each cell, by space and block, at least while it is in
  /// flight.
  llvm::DenseMap<std::pair<unsigned, uint64_t>, Block> LastWrites;
  /// The size at which to drop the blocks that have no write in flight.
  unsigned SweepAt = 0;
  /// In order: the group of the oldest store in flight, and of all later ones.
  std::deque<unsigned> Stores;
};

} // namespace xcrypt

#endif // XCRYPT_TRACE_TIMER_PIPELINE_ADDRESSLSUNIT_H
