//===- guest.h - The traced program -------------------------------*- C -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The registers and instructions of the program, as QEMU shows them.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRACE_GUEST_H
#define XCRYPT_TRACE_GUEST_H

#include <qemu-plugin.h>

typedef struct {
  uint64_t PC;
  uint32_t Encoding;
  uintptr_t HostAddress;
} Instruction;

// 32 or 64. Set when the plugin is installed.
extern unsigned XLen;

// Must run on a vCPU, and precede those below.
void attachGuest(void);

uint64_t readRegister(unsigned Number);
// A number of Size bytes. Under Zfinx it is in the integer registers.
uint64_t readFloat(unsigned Number, unsigned Size);
// These are 0 on a processor without vectors.
uint64_t readVType(void);
uint64_t readVL(void);
unsigned getVLen(void);
// Of the group of vector registers that starts at Number.
uint64_t readElement(unsigned Number, uint64_t Index, unsigned Size);

static inline uint64_t lowBytes(uint64_t Value, unsigned Size) {
  return Value & UINT64_MAX >> 8 * (sizeof Value - Size);
}

// The result is never freed, so callbacks can keep it.
Instruction *describe(const struct qemu_plugin_insn *Insn);

#endif // XCRYPT_TRACE_GUEST_H
