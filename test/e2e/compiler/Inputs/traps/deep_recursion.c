// Wrong assumption: 5 KiB more stack costs nothing. Every frame of this
// recursion reserves room for a copy of the tables, though no loop is long
// enough to use it.
// FLAGS: -pthread
#include "trap.h"
#include <pthread.h>

typedef struct {
  u32 s[4][256], calls;
} Key;

#define BODY(self)                                                             \
  {                                                                            \
    key->calls++;                                                              \
    if (depth)                                                                 \
      x = self(key, x, n, depth - 1);                                          \
    u32 y = depth;                                                             \
    for (u32 i = 0; i < n; i++)                                                \
      _Pragma("GCC unroll 16") for (u32 r = 0; r < 16; r++) {                  \
        u32 f = ((key->s[0][x >> 24] + key->s[1][BYTE(x, 2)]) ^                \
                 key->s[2][BYTE(x, 1)]) +                                      \
                key->s[3][BYTE(x, 0)];                                         \
        f ^= y, y = x, x = f;                                                  \
      }                                                                        \
    return x ^ y;                                                              \
  }
HOT u32 chain(Key *key, u32 x, u32 n, u32 depth) BODY(chain) REF u32
    ref_chain(Key *key, u32 x, u32 n, u32 depth) BODY(ref_chain)

        enum {
          DEPTH = 400,
          STACK = 1 << 20
        };

static void *worker(void *unused) {
  Key *key = calloc(1, sizeof(Key));
  NEED(key);
  FILL(key->s, 1);
  u32 want = ref_chain(key, 9, 1, DEPTH);
  CHECK(chain(key, 9, opaque(1), opaque(DEPTH)), want);
  free(key);
  return unused;
}

int main(void) {
  pthread_attr_t attr;
  pthread_t thread;
  NEED(!pthread_attr_init(&attr) && !pthread_attr_setstacksize(&attr, STACK) &&
       !pthread_attr_setguardsize(&attr, 16 * PAGE));
  NEED(!pthread_create(&thread, &attr, worker, 0) && !pthread_join(thread, 0));
  return PASS();
}
