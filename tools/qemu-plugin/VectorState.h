//===- VectorState.h - The vector registers across a signal -----*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Linux saves the vector registers in a signal frame, but QEMU does not, so a
// handler would corrupt a cipher that holds its state in them.
//
// Only vsetvl can write vl and vtype. So the guest reaches sigreturn through a
// few instructions that this puts in the unused end of the vDSO's page.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_EXEC_VECTORSTATE_H
#define XCRYPT_EXEC_VECTORSTATE_H

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace xcrypt {

class VectorState {
public:
  /// The calling thread's, if the guest has vectors.
  static std::optional<VectorState> capture();

  /// The guest is at \p Trampoline, the vDSO's call of sigreturn. Returns where
  /// it has to continue instead, if anywhere.
  std::optional<uint64_t> restore(uint64_t Trampoline) const;

private:
  std::array<std::vector<uint8_t>, 32> Registers;
  std::array<uint64_t, 4> CSRs;
};

} // namespace xcrypt

#endif // XCRYPT_EXEC_VECTORSTATE_H
