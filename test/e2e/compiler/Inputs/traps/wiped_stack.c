// Wrong assumption: what lies on the stack after a call does not matter. The
// source wipes its round keys, or never stores its keys and its keystream.
// FLAGS: -mtune=cx-1w
// RUNS: ptlux
#include "trap.h"

static const u32 T[4][256] = TABLES(1);
static volatile u32 lock;

#define KEYED_ROUNDS(k, count)                                                 \
  for (u32 r = 0; r < (count); r++) {                                          \
    ROUND(T, 0);                                                               \
    const u32 *own = (k) + 4L * r;                                             \
    s0 ^= own[0], s1 ^= own[1], s2 ^= own[2], s3 ^= own[3];                    \
  }
#define BLOCKS(k, count)                                                       \
  for (; blocks; blocks--, data += 4) {                                        \
    u32 s0 = data[0], s1 = data[1], s2 = data[2], s3 = data[3];                \
    KEYED_ROUNDS(k, count)                                                     \
    data[0] = s0, data[1] = s1, data[2] = s2, data[3] = s3;                    \
  }

REF void report(char *text) { *text = 0; }

HOT void with_local_keys(const u32 *key, u32 *data, size_t blocks) {
  char text[128];
  u32 k[44];
  for (u32 i = 0; i < 44; i++)
    k[i] = key[i];
  BLOCKS(k, 11)
  for (u32 i = 0; i < 44; i++)
    ((volatile u32 *)k)[i] = 0;
  if (!*key)
    report(text);
}

HOT void keystream(const u32 *k, u32 x, u32 *data) {
  lock = 1;
  BEGIN(x);
  KEYED_ROUNDS(k, 10)
  lock = 0;
  data[0] ^= s0, data[1] ^= s1, data[2] ^= s2, data[3] ^= s3;
}

REF void scrub(void) {
  volatile u32 words[4096];
  for (u32 i = 0; i < 4096; i++)
    words[i] = 0;
}

// How many of the words lie below the caller's frame.
HOT u32 count_left(const volatile u32 *words, u32 count) {
  const volatile u32 *top;
  __asm__ volatile("mv %0, sp" : "=r"(top)::"memory");
  u32 found = 0;
  for (int i = 1; i <= 2048; i++)
    for (u32 j = 0; j < count; j++)
      found += top[-i] == words[j];
  return found;
}

u32 keys[44], text[4 * 200];

int main(void) {
  for (u32 i = 0; i < 44; i++)
    keys[i] = ref_entry(2, 0, i);
  for (u32 n = 0; n < 4; n++) {
    scrub();
    with_local_keys(keys, text, opaque(n % 2 ? 200 : 1));
    CHECK(count_left(keys, 44), 0);
  }
  for (u32 n = 0; n < 40; n++) {
    memset(text, 0, 16);
    scrub();
    keystream(keys, opaque(n), text);
    CHECK(count_left(text, 4), 0);
  }
  return PASS();
}
