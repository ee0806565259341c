// Wrong assumption: a lookup widens its entry to 64 bits in one fixed way. The
// entries here are unsigned and signed, of 32, 16 and 8 bits, and full 64-bit
// words.
#include "trap.h"

#define NARROW16(s, j, i) (int16_t)ENTRY(s, j, i)
#define NARROW8(s, j, i) (int8_t)ENTRY(s, j, i)
#define SIGNED32(s, j, i) (int32_t)ENTRY(s, j, i)
#define WIDE(s, j, i) (ENTRY(s, j, i) * 0x300000001u)

static const u32 U32[4][256] = TABLES(1);
static const int32_t S32[4][256] = TABLES_OF(SIGNED32, 1);
static const int16_t S16[4][256] = TABLES_OF(NARROW16, 1);
static const int8_t S8[4][256] = TABLES_OF(NARROW8, 1);
static const u64 U64[4][256] = TABLES_OF(WIDE, 1);

REF u64 extend(u64 x, u32 bits) {
  u64 sign = shl(1, bits - 1);
  return (x % (2 * sign) ^ sign) - sign;
}

#define CASE(name, T, widened)                                                 \
  INLINE u64 name(u64 x) {                                                     \
    return (u64)T[0][BYTE(x, 0)] ^ (u64)T[1][BYTE(x, 1)] ^                     \
           (u64)T[2][BYTE(x, 2)] ^ (u64)T[3][BYTE(x, 3)];                      \
  }                                                                            \
  MIXER(u64, name, 32)                                                         \
  REF u64 ref_##name(u64 x) {                                                  \
    u64 y = 0;                                                                 \
    for (u32 j = 0; j < 4; j++) {                                              \
      u64 e = opaque(ref_entry(1, j, shr(x, 8 * j) % 256));                    \
      y ^= widened;                                                            \
    }                                                                          \
    return y;                                                                  \
  }
CASE(unsigned32, U32, e)
CASE(signed32, S32, extend(e, 32))
CASE(signed16, S16, extend(e, 16))
CASE(signed8, S8, extend(e, 8))
CASE(unsigned64, U64, e * 0x300000001u)

int main(void) {
  CHECK_MIXER(unsigned32);
  CHECK_MIXER(signed32);
  CHECK_MIXER(signed16);
  CHECK_MIXER(signed8);
  CHECK_MIXER(unsigned64);
  return PASS();
}
