// Stands in for csmith.h.

#ifndef CSMITH_PRELUDE_H
#define CSMITH_PRELUDE_H

#include <stdint.h>

// Inlined for each variable, the checksum would be most of the program.
__attribute__((noinline)) static void transparent_crc(uint64_t, char *, int);

#include <csmith.h>

// Csmith relies on its arithmetic being defined and pure, but not on what it
// computes. So idioms can take its place, amid Csmith's pointers and jumps.
#ifdef WITH_IDIOMS
#define FOUR(F, I) F(I), F(I + 1), F(I + 2), F(I + 3)
#define SIXTEEN(F, I)                                                          \
  FOUR(F, I), FOUR(F, I + 4), FOUR(F, I + 8), FOUR(F, I + 12)
#define SIXTY_FOUR(F, I)                                                       \
  SIXTEEN(F, I), SIXTEEN(F, I + 16), SIXTEEN(F, I + 32), SIXTEEN(F, I + 48)
#define TABLE(F, I)                                                            \
  {SIXTY_FOUR(F, I), SIXTY_FOUR(F, I + 64), SIXTY_FOUR(F, I + 128),            \
   SIXTY_FOUR(F, I + 192)}
#define ENTRY(I) (((I) + 7u) * ((I) + 0x9e3779b1u) * 0x85ebca6bu)

static const uint32_t Rows[4][256] = {TABLE(ENTRY, 0), TABLE(ENTRY, 256),
                                      TABLE(ENTRY, 512), TABLE(ENTRY, 768)};
static uint8_t Swapped[256] = TABLE((uint8_t)ENTRY, 0);

static uint32_t mixColumn(uint32_t A, uint32_t B) {
  return Rows[0][A & 255] ^ Rows[1][A >> 8 & 255] ^ Rows[2][A >> 16 & 255] ^
         Rows[3][A >> 24] ^ B;
}

// Pure for all that Csmith can tell: it puts the entry back.
static uint8_t substitute(uint8_t A, uint8_t B) {
  uint8_t Old = Swapped[A];
  Swapped[A] = B;
  uint8_t Result = Swapped[(uint8_t)(Old + B)] + Swapped[B];
  Swapped[A] = Old;
  return Result;
}

static uint32_t rotateXor(uint32_t A, uint32_t B) {
  return (A << 7 | A >> 25) ^ B;
}

static uint64_t xorRotate(uint64_t A, uint64_t B) {
  return (A ^ B) >> 24 | (A ^ B) << 40;
}

static uint16_t rotateHalf(uint16_t A, unsigned B) {
  return (uint16_t)(A << 5 | A >> 11) + B;
}

static uint16_t multiplyMod(uint16_t A, uint16_t B) {
  return (uint64_t)(A ? A : 65536) * (B ? B : 65536) % 65537;
}

static uint64_t gatherBits(uint64_t A, uint64_t B) {
  uint64_t Result = 0;
#pragma GCC unroll 16
  for (int I = 0; I != 16; ++I)
    Result |= (A >> (I * I * 7 + 3 * I + 5) % 31 & 1) << I;
  return Result ^ B;
}

static uint8_t multiplyCarryless(uint8_t A, uint8_t B) {
  unsigned Result = 0;
  for (int I = 0; I != 8; ++I)
    if (B >> I & 1)
      Result ^= A << I;
  return Result ^ Result >> 8;
}

// Most of Csmith's operands are constant, and most of its results unused. The
// sum of the results does not depend on the order of evaluation.
uint64_t Salt = 0x243f6a8885a308d3, Total;
static uint64_t keep(uint64_t Result) {
  Total += Result;
  return Result;
}
#define CALL(F, A, B) keep(F((A) ^ Salt, (B) ^ Salt >> 7))
#define platform_main_end(Sum, Flag)                                           \
  platform_main_end((Sum) ^ Total ^ Total >> 32, Flag)

#define safe_div_func_uint32_t_u_u(A, B) (uint32_t)CALL(mixColumn, A, B)
#define safe_div_func_int32_t_s_s(A, B) (int32_t)CALL(mixColumn, A, B)
#define safe_mod_func_uint8_t_u_u(A, B) (uint8_t)CALL(substitute, A, B)
#define safe_mod_func_uint32_t_u_u(A, B) (uint32_t)CALL(rotateXor, A, B)
#define safe_div_func_uint64_t_u_u(A, B) (uint64_t)CALL(xorRotate, A, B)
#define safe_lshift_func_uint16_t_u_u(A, B) (uint16_t)CALL(rotateHalf, A, B)
#define safe_mul_func_uint16_t_u_u(A, B) (uint16_t)CALL(multiplyMod, A, B)
#define safe_mod_func_uint64_t_u_u(A, B) (uint64_t)CALL(gatherBits, A, B)
#define safe_mul_func_uint8_t_u_u(A, B) (uint8_t)CALL(multiplyCarryless, A, B)
#endif

// Otherwise the optimiser knows most values, and leaves little to select.
#define static

#endif // CSMITH_PRELUDE_H
