//===- guest.c - The traced program ---------------------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "guest.h"

#include "encodings.h"
#include "writer.h"

#include <endian.h>

unsigned XLen;

static GHashTable *Instructions;
static struct qemu_plugin_register *Registers[NumRegisters];
static struct qemu_plugin_register *Floats[NumRegisters];
static struct qemu_plugin_register *Vectors[NumRegisters];
static struct qemu_plugin_register *VType, *VL, *VLenB;
static GByteArray *RegisterBytes;

static gboolean isSameInstruction(const void *Left, const void *Right) {
  const Instruction *L = Left, *R = Right;
  return L->PC == R->PC && L->Encoding == R->Encoding;
}

static void takeRegisterFile(struct qemu_plugin_register **File,
                             const qemu_plugin_reg_descriptor *First) {
  for (unsigned I = 0; I < NumRegisters; ++I)
    File[I] = First[I].handle;
}

void attachGuest(void) {
  Instructions = g_hash_table_new(g_int64_hash, isSameInstruction);
  RegisterBytes = g_byte_array_new();
  // The list starts with x0 to x31.
  g_autoptr(GArray) List = qemu_plugin_get_registers();
  takeRegisterFile(Registers,
                   &g_array_index(List, qemu_plugin_reg_descriptor, 0));
  for (unsigned I = NumRegisters; I < List->len; ++I) {
    const qemu_plugin_reg_descriptor *Each =
        &g_array_index(List, qemu_plugin_reg_descriptor, I);
    if (g_str_equal(Each->name, "ft0"))
      takeRegisterFile(Floats, Each);
    else if (g_str_equal(Each->name, "v0"))
      takeRegisterFile(Vectors, Each);
    else if (g_str_equal(Each->name, "vtype"))
      VType = Each->handle;
    else if (g_str_equal(Each->name, "vl"))
      VL = Each->handle;
    else if (g_str_equal(Each->name, "vlenb"))
      VLenB = Each->handle;
  }
}

static void fetch(struct qemu_plugin_register *Register) {
  g_byte_array_set_size(RegisterBytes, 0);
  if (!qemu_plugin_read_register(Register, RegisterBytes))
    failTrace("QEMU cannot read the program's registers");
}

static uint64_t readScalar(struct qemu_plugin_register *Register) {
  uint64_t Value = 0;
  fetch(Register);
  memcpy(&Value, RegisterBytes->data, RegisterBytes->len);
  return le64toh(Value);
}

uint64_t readRegister(unsigned Number) { return readScalar(Registers[Number]); }

uint64_t readFloat(unsigned Number, unsigned Size) {
  if (Floats[Number])
    return lowBytes(readScalar(Floats[Number]), Size);
  // RV32 keeps a double in an even register and the next, unless that is x0.
  if (8 * Size > XLen && Number)
    return readRegister(Number) | readRegister(Number | 1) << 32;
  return lowBytes(readRegister(Number), Size);
}

uint64_t readVType(void) { return VType ? readScalar(VType) : 0; }

uint64_t readVL(void) { return VL ? readScalar(VL) : 0; }

unsigned getVLen(void) { return VLenB ? 8 * readScalar(VLenB) : 0; }

uint64_t readElement(unsigned Number, uint64_t Index, unsigned Size) {
  uint64_t Value = 0, Offset = Index * Size, Bytes = getVLen() / 8;
  // An instruction that is about to prove illegal may name any registers.
  if (!Bytes || Size > Bytes || Number + Offset / Bytes >= NumRegisters)
    return 0;
  fetch(Vectors[Number + Offset / Bytes]);
  memcpy(&Value, RegisterBytes->data + Offset % Bytes, Size);
  return le64toh(Value);
}

// Code is translated many times over, so callbacks share one description of
// each instruction. User-mode QEMU translates under a lock.
Instruction *describe(const struct qemu_plugin_insn *Insn) {
  uint32_t Bytes = 0;
  qemu_plugin_insn_data(Insn, &Bytes, sizeof Bytes);
  Instruction Key = {qemu_plugin_insn_vaddr(Insn), le32toh(Bytes),
                     (uintptr_t)qemu_plugin_insn_haddr(Insn)};
  Instruction *Inst = g_hash_table_lookup(Instructions, &Key);
  if (!Inst) {
    Inst = g_memdup2(&Key, sizeof Key);
    g_hash_table_add(Instructions, Inst);
  }
  return Inst;
}
