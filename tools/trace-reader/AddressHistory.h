//===- AddressHistory.h - Tells apart the uses of an address ----*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A library may be loaded where another was unloaded. A tagged address has,
// above its 48 bits, the number of the latest unmapping that covered it,
// counting from 1, and so stands for one thing throughout a trace.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRACE_READER_ADDRESSHISTORY_H
#define XCRYPT_TRACE_READER_ADDRESSHISTORY_H

#include "llvm/Support/Error.h"

#include <map>

namespace xcrypt {

class AddressHistory {
public:
  uint64_t tag(uint64_t Address) const {
    return Address | getLatest(Address) << AddressBits;
  }

  llvm::Error unmap(uint64_t Begin, uint64_t End) {
    if (NumUnmappings == MaxUnmappings)
      return llvm::createStringError("the program unloaded code more than " +
                                     llvm::Twine(MaxUnmappings) + " times");
    uint64_t After = getLatest(End);
    Latest.erase(Latest.lower_bound(Begin), Latest.lower_bound(End));
    Latest[Begin] = ++NumUnmappings;
    Latest[End] = After;
    return llvm::Error::success();
  }

private:
  static constexpr unsigned AddressBits = 48;
  static constexpr uint64_t MaxUnmappings = UINT64_MAX >> AddressBits;

  uint64_t getLatest(uint64_t Address) const {
    return std::prev(Latest.upper_bound(Address))->second;
  }

  /// Each entry holds from its address up to the next entry's.
  std::map<uint64_t, uint64_t> Latest{{0, 0}};
  uint64_t NumUnmappings = 0;
};

} // namespace xcrypt

#endif // XCRYPT_TRACE_READER_ADDRESSHISTORY_H
