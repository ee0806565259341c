//===- Tables.h - The on-chip tables and their tag --------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_EXEC_TABLES_H
#define XCRYPT_EXEC_TABLES_H

#include <array>
#include <cstdint>
#include <random>

namespace xcrypt {

class Tables {
public:
  static constexpr unsigned Count = 8;

  /// Poisons the entries, so that reading one that was never written changes
  /// the program's result, in the same way on every run.
  Tables() {
    std::mt19937_64 Random;
    for (auto &Table : Entries)
      for (uint64_t &Entry : Table)
        Entry = Random() | 0x0101010101010101;
  }

  uint64_t read(unsigned Table, uint8_t Index) const {
    return Entries[Table][Index];
  }

  void write(unsigned Table, uint8_t Index, uint64_t Value) {
    Entries[Table][Index] = Value;
    State = UserOwned;
  }

  int32_t check(uint64_t Expected) {
    if (State == UserOwned)
      return -1;
    if (State == Tagged && Tag == Expected)
      Misses = 0;
    else if (Misses != INT32_MAX)
      ++Misses;
    return Misses;
  }

  void setTag(uint64_t NewTag) {
    State = Tagged;
    Tag = NewTag;
    Misses = 0;
  }

  void clear() {
    Entries = {};
    State = Untagged;
    Tag = 0;
    Misses = 0;
  }

  /// Whether the entries are of use only to the code that is running.
  bool isScratch() const { return Tag == ScratchTag; }

private:
  static constexpr uint64_t ScratchTag = 0x7c5ca000;

  std::array<std::array<uint64_t, 256>, Count> Entries;
  enum { Untagged, Tagged, UserOwned } State = Untagged;
  uint64_t Tag = 0;
  int32_t Misses = 0;
};

} // namespace xcrypt

#endif // XCRYPT_EXEC_TABLES_H
