//===- encodings.h - Base instruction encodings -------------------*- C -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The little that the plugin needs to know of an instruction word.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRACE_ENCODINGS_H
#define XCRYPT_TRACE_ENCODINGS_H

#include <stdbool.h>
#include <stdint.h>

enum { RegRA = 1, RegSP = 2, NumRegisters = 32 };

static inline bool isCustom(uint32_t Encoding) {
  return (Encoding & 0x7f) == 0x0b || (Encoding & 0x7f) == 0x2b;
}

// OP-V, and the widths of LOAD-FP and STORE-FP that are not scalar.
static inline bool isVector(uint32_t Encoding) {
  unsigned Width = Encoding >> 12 & 7;
  return (Encoding & 0x7f) == 0x57 ||
         ((Encoding & 0x5f) == 0x07 && (Width == 0 || Width > 4));
}

static inline bool isEcall(uint32_t Encoding) { return Encoding == 0x73; }

// jal ra, jalr ra, c.jalr, and c.jal, whose encoding is c.addiw on RV64.
static inline bool isCall(uint32_t Encoding, unsigned XLen) {
  return (Encoding & 0xff7) == 0x0e7 ||
         ((Encoding & 0xf07f) == 0x9002 && Encoding != 0x9002) ||
         (XLen == 32 && (Encoding & 0xe003) == 0x2001);
}

static inline bool isReturn(uint32_t Encoding) {
  return Encoding == 0x8067 || Encoding == 0x8082;
}

// The integer register that an instruction writes, if it writes one.
static inline unsigned getDestination(uint32_t Encoding, unsigned XLen) {
  if (isCall(Encoding, XLen))
    return RegRA;
  if ((Encoding & 3) == 0)
    return 8 + (Encoding >> 2 & 7);
  // c.srli, c.and and the rest of their group.
  if ((Encoding & 0xe003) == 0x8001)
    return 8 + (Encoding >> 7 & 7);
  return Encoding >> 7 & 31;
}

#endif // XCRYPT_TRACE_ENCODINGS_H
