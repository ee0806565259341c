//===- VectorState.cpp - The vector registers across a signal -------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "VectorState.h"
#include "Guest.h"

using namespace xcrypt;

static std::array<uint64_t, 4> readCSRs() {
  using guest::readVectorCSR, guest::VectorCSR;
  return {readVectorCSR(VectorCSR::VL), readVectorCSR(VectorCSR::VType),
          readVectorCSR(VectorCSR::VStart), readVectorCSR(VectorCSR::VCSR)};
}

std::optional<VectorState> VectorState::capture() {
  if (!guest::hasVectors())
    return std::nullopt;
  VectorState State;
  for (unsigned I = 0; I != State.Registers.size(); ++I)
    State.Registers[I] = guest::readVector(I);
  State.CSRs = readCSRs();
  return State;
}

std::optional<uint64_t> VectorState::restore(uint64_t Trampoline) const {
  for (unsigned I = 0; I != Registers.size(); ++I)
    guest::writeVector(I, Registers[I]);
  if (readCSRs() == CSRs)
    return std::nullopt;

  // The registers that this uses are about to be loaded from the frame.
  constexpr unsigned A0 = 10;
  constexpr std::array<uint32_t, 5> Code = {
      0x08b00893, // li a7, 139
      0x80b57057, // vsetvl zero, a0, a1
      0x00861073, // csrw vstart, a2
      0x00f69073, // csrw vcsr, a3
      0x00000073, // ecall
  };
  uint64_t Address = (Trampoline | (guest::PageSize - 1)) + 1 - sizeof Code;
  if (std::array<uint32_t, Code.size()> Old{};
      guest::read(Address, Old.data(), sizeof Old) && Old != Code)
    guest::writeCode(Address, Code.data(), sizeof Code);
  for (unsigned I = 0; I != CSRs.size(); ++I)
    guest::writeRegister(A0 + I, CSRs[I]);
  return Address;
}
