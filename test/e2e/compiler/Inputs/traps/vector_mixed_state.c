// Wrong assumption: code put just after a phi comes after whatever replaces
// that phi. Three words of a state that is kept in a vector join a fourth from
// elsewhere.
// FLAGS: -mcrypto-ext=full,vptlu
#include "trap.h"

static const u32 T[4][256] = TABLES(1);

#define KEYED(k)                                                               \
  do {                                                                         \
    ROUND(T, 0);                                                               \
    s0 ^= (k)[0], s1 ^= (k)[1], s2 ^= (k)[2], s3 ^= (k)[3];                    \
  } while (0)

#define BODY                                                                   \
  {                                                                            \
    u32 s0 = k[0], s1 = k[1], s2 = k[2], s3 = k[3];                            \
    for (u32 b = 0; b < blocks; b++, out += 8) {                               \
      u32 a0 = s0, a1 = s1, a2 = s2, r = 0;                                    \
      KEYED(k);                                                                \
      out[0] = s0, out[1] = s1, out[2] = s2, out[3] = s3;                      \
      u32 b0 = s0, b1 = s1, b2 = s2, b3 = s3;                                  \
      s0 = a0, s1 = a1, s2 = a2, s3 = nonce;                                   \
      do                                                                       \
        KEYED(k + 4 * r);                                                      \
      while (++r < rounds);                                                    \
      out[4] = s0, out[5] = s1, out[6] = s2, out[7] = s3;                      \
      s0 = b0, s1 = b1, s2 = b2, s3 = b3;                                      \
    }                                                                          \
  }
HOT void stream(u32 *out, const u32 *k, u32 nonce, u32 blocks,
                u32 rounds) BODY REF
    void reference(u32 *out, const u32 *k, u32 nonce, u32 blocks,
                   u32 rounds) BODY

    int main(void) {
  enum { BLOCKS = 256 };
  u32 k[40], got[8 * BLOCKS], want[8 * BLOCKS];
  for (u32 i = 0; i < 40; i++)
    k[i] = ref_entry(2, 0, i);
  stream(got, k, opaque(5), opaque(BLOCKS), opaque(10));
  reference(want, k, 5, BLOCKS, 10);
  for (u32 i = 0; i < 8 * BLOCKS; i++)
    CHECK(got[i], want[i]);
  return PASS();
}
