// Wrong assumption: a loop that shifts and xors under each bit of a word is a
// carry-less product. Beside true ones, these skip the top bit, add, reduce as
// they go, or shift before they widen. The last starts from another's result.
// FLAGS: -march=rv64gc_zbkc
// RUNS: low_cipher:clmul
#include "trap.h"

#define PRODUCT(name, type, bits, step)                                        \
  INLINE type name(type x) {                                                   \
    type a = x ^ 0x80000001u, b = x * 0x9e3779b97f4a7c15u, r = 0;              \
    BODY(bits, step);                                                          \
  }                                                                            \
  REF u64 ref_##name(u64 x) {                                                  \
    volatile type a = x ^ 0x80000001u, b = x * 0x9e3779b97f4a7c15u, r = 0;     \
    BODY(bits, step);                                                          \
  }                                                                            \
  MIXER(type, name, 2)
#define BODY(bits, step)                                                       \
  for (u32 i = 0; i < (bits); i++) {                                           \
    step;                                                                      \
  }                                                                            \
  return r

PRODUCT(low, u64, 64, if (b >> i & 1) r ^= a << i)
PRODUCT(word, u32, 32, r ^= a << i & -(b >> i & 1))
PRODUCT(widened, u64, 32, if (b >> i & 1) r ^= (u64)(u32)a << i)
PRODUCT(no_top_bit, u64, 63, if (b >> i & 1) r ^= a << i)
PRODUCT(added, u64, 64, if (b >> i & 1) r += a << i)
PRODUCT(narrow_shift, u64, 32, if (b >> i & 1) r ^= (u32)a << i)
PRODUCT(signed_operand, u64, 32, if (b >> i & 1) r ^= (u64)(int32_t)a << i)
PRODUCT(reversed, u64, 64, if (b >> i & 1) r ^= a >> (63 - i))
PRODUCT(reduced, u32, 32, r ^= a * (b >> i & 1); a = a << 1 ^ (a >> 31) * 0x8d)

INLINE u64 chained(u64 x) {
  u64 a = x * 3, b = x * 0x9e3779b97f4a7c15u, r = low(x);
  BODY(64, if (b >> i & 1) r ^= a << i);
}
REF u64 ref_chained(u64 x) {
  volatile u64 a = x * 3, b = x * 0x9e3779b97f4a7c15u, r = ref_low(x);
  BODY(64, if (b >> i & 1) r ^= a << i);
}
MIXER(u64, chained, 2)

int main(void) {
  CHECK_MIXER(low);
  CHECK_MIXER(word);
  CHECK_MIXER(widened);
  CHECK_MIXER(no_top_bit);
  CHECK_MIXER(added);
  CHECK_MIXER(narrow_shift);
  CHECK_MIXER(signed_operand);
  CHECK_MIXER(reversed);
  CHECK_MIXER(reduced);
  CHECK_MIXER(chained);
  return PASS();
}
