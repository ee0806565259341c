//===- Dataflow.h - Where values come from ----------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Follows each value through the trace, and keeps beside it what it could have
// been on other data, and how it was made. That tells
//
//   srliw a1, a0, 24     a1 has 8 bits that vary
//   slli  a1, a1, 2      now bits 2 to 9
//   add   a1, a2, a1     a2 + an index
//   lw    a1, 1024(a1)   a lookup among 256 entries at a2 + 1024
//
// from a load of the next round key, and a rotate from any other two shifts.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRACE_PROFILER_DATAFLOW_H
#define XCRYPT_TRACE_PROFILER_DATAFLOW_H

#include "Site.h"
#include "TraceReader.h"

namespace xcrypt {

/// The part of an address that selects an entry. The rest is the table's.
struct TableIndex {
  uint64_t Offset;
  /// The bits that Offset can have, or 0 if the code does not bound it.
  uint64_t Mask;
  bool IsCounter;
};

/// How a value was made from another by moving and dropping bits.
struct Wiring {
  /// Names that other value.
  uint64_t Source = 0;
  /// If the source is an XOR: its operands' sources and distances, and its
  /// site.
  std::pair<uint64_t, int> Parents[2];
  Site *Xor = nullptr;
  /// How far left the bits have moved, and which way the last step took them.
  int Distance = 0, Direction = 0;
  bool ByData = false;
  bool IsMasked = false;
};

struct Value {
  uint64_t Bits = 0;
  /// The bits that other data could change.
  uint64_t Varying = 0;
  /// Set if it is the sum of an index and something else.
  std::optional<TableIndex> Summand;
  Wiring Wires;
  Site *Producer = nullptr;
  /// How many small constants were added since data last went into it.
  uint8_t Steps = 0;
  /// Whether it depends on a lookup, or on an XOR, product or rotate of data.
  bool IsMixed = false;
  /// Whether it was loaded from a fixed address, as from a constant pool.
  bool IsPooled = false;

  bool isCounter() const;
  std::optional<TableIndex> getIndex() const;
};

class Dataflow {
public:
  explicit Dataflow(unsigned XLen) : XLen(XLen), Stored(1 << 14) {}

  /// Nothing is known of the registers at the start of a call.
  void enter() { IsNewCall = true; }
  void setRegisters(llvm::ArrayRef<uint64_t> Values);
  const Value &getRegister(unsigned Number) const { return Registers[Number]; }
  bool isOnStack(uint64_t Address) const;

  /// Records in \p S what this execution shows, and updates the registers.
  void execute(Site &S, const Execution &Exec);

private:
  Value makeData(uint64_t Bits, uint64_t Varying);
  Value read(Site &S, unsigned Operand);
  Value load(const Site &S, const Value &Address, const Execution &Exec);
  Value compute(Site &S, Value A, const Value &B, uint64_t Bits);

  struct Slot {
    uint64_t Address = 0;
    Value Held;
  };
  Slot &getSlot(uint64_t Address) {
    return Stored[(Address / 4 + Address % 4 * 4099) % Stored.size()];
  }

  unsigned XLen;
  Value Registers[32];
  /// Recent stores, so that a variable keeps its history through memory.
  std::vector<Slot> Stored;
  uint64_t NumSources = 0;
  bool IsNewCall = true;
};

} // namespace xcrypt

#endif // XCRYPT_TRACE_PROFILER_DATAFLOW_H
