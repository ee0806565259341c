// Wrong assumption: a call may start again after it has written only to its own
// frame. Here that holds the program's tables, which it has yet to restore.
// FLAGS: -mtune=cx-1w -mcrypto-ext-constant-time -ffixed-x9 -w
// RUNS: ptlux
#include "trap.h"
#include <xcrypt.h>

static const u32 T[4][256] = TABLES(1);

HOT void encrypt_blocks(const u32 *k, u32 *data, size_t blocks) {
  for (; blocks; blocks--, data += 4) {
    u32 s0 = data[0], s1 = data[1], s2 = data[2], s3 = data[3];
    for (u32 r = 0; r < 40; r += 4) {
      ROUND(T, 0);
      s0 ^= k[r], s1 ^= k[r + 1], s2 ^= k[r + 2], s3 ^= k[r + 3];
    }
    data[0] = s0, data[1] = s1, data[2] = s2, data[3] = s3;
  }
}

u32 keys[40], text[400];

int main(void) {
  for (u32 i = 0; i < 256; i++)
    cx_ptlw(i, 3 * i, 0, 4, 0);
  encrypt_blocks((const u32 *)opaque((uintptr_t)keys),
                 (u32 *)opaque((uintptr_t)text), opaque(100));
  for (u32 i = 0; i < 256; i++)
    CHECK(cx_ptlu(i, 1, 4, 0, 0), 3 * i);
  return PASS();
}
