//===- Guest.h - The guest's registers and memory ---------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_EXEC_GUEST_H
#define XCRYPT_EXEC_GUEST_H

#include <cstddef>
#include <cstdint>
#include <optional>
#include <qemu-plugin.h>
#include <string>
#include <vector>

namespace xcrypt::guest {

constexpr uint64_t PageSize = 4096;

/// 32 or 64. Set when the plugin is installed.
inline unsigned XLen;

inline uint64_t truncateToXLen(uint64_t Value) {
  return XLen == 32 ? uint32_t(Value) : Value;
}

/// Finds the registers and the address space, given any instruction that is
/// being translated. Must precede everything below.
void attach(const qemu_plugin_insn *Insn);

/// A compressed instruction is zero-extended.
inline uint32_t getEncoding(const qemu_plugin_insn *Insn) {
  uint32_t Word = 0;
  qemu_plugin_insn_data(Insn, &Word, sizeof Word);
  return Word;
}

/// The calling thread's register x\p Number, zero-extended.
uint64_t readRegister(unsigned Number);
void writeRegister(unsigned Number, uint64_t Value);

/// Whether the guest has the vector registers, and so the ones below.
bool hasVectors();

/// The bytes of v\p Number.
std::vector<uint8_t> readVector(unsigned Number);
void writeVector(unsigned Number, const std::vector<uint8_t> &Bytes);

enum class VectorCSR { VL, VType, VStart, VCSR };
uint64_t readVectorCSR(VectorCSR Which);

/// Reads as a load does, and fails where one would fault. Costs a host system
/// call.
bool read(uint64_t Address, void *Data, size_t Size);

/// A quicker read, of memory that is known to be readable.
bool readUnchecked(uint64_t Address, void *Data, size_t Size);

/// Writes to memory that QEMU has just written for the guest.
void write(uint64_t Address, const void *Data, size_t Size);

/// Reads and writes an XLEN-wide word.
std::optional<uint64_t> readWord(uint64_t Address);
void writeWord(uint64_t Address, uint64_t Value);

/// The text up to a null byte.
std::optional<std::string> readString(uint64_t Address);

/// Why a load from an address faults.
enum class FaultKind { Unmapped, Protected, PastEndOfFile };
FaultKind classifyFault(uint64_t Address);

/// Writes within a read-only page, at a place where no code has run yet.
void writeCode(uint64_t Address, const void *Data, size_t Size);

/// Makes QEMU translate the code at \p Address again before it next runs. This
/// fails when QEMU cannot open /proc/self/mem.
bool discardTranslation(uint64_t Address);

} // namespace xcrypt::guest

#endif // XCRYPT_EXEC_GUEST_H
