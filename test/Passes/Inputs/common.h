// Types and table contents for the tests of the passes.
#ifndef TEST_PASSES_COMMON_H
#define TEST_PASSES_COMMON_H

typedef __UINT8_TYPE__ u8;
typedef __UINT16_TYPE__ u16;
typedef __UINT32_TYPE__ u32;
typedef __UINT64_TYPE__ u64;

// Initialisers of so many entries, which follow no rule that LLVM would find.
#define E1(n) (((n) * 0x9e3779b1u) >> 7 ^ (n) * 0x2c1b3c6du)
#define E4(n) E1(n), E1((n) + 1), E1((n) + 2), E1((n) + 3)
#define E16(n) E4(n), E4((n) + 4), E4((n) + 8), E4((n) + 12)
#define E64(n) E16(n), E16((n) + 16), E16((n) + 32), E16((n) + 48)
#define E256(n) E64(n), E64((n) + 64), E64((n) + 128), E64((n) + 192)

#define BYTE(x, n) ((x) >> 8 * (n) & 255)
#define ROL(x, n) __builtin_rotateleft32(x, n)

#endif
