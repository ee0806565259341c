// Wrong assumption: the call of NAME.long is a tail call. RISC-V makes none for
// a function that returns a struct in memory, so its 40 KiB frame is there
// twice.
// FLAGS: -mtune=cx-1w
#include "feistel.h"
typedef struct {
  u32 w[8];
} Digest;
REF void absorb(u32 *buffer, u32 x) { buffer[0] = x; }
#define BODY                                                                   \
  {                                                                            \
    u32 buffer[10240], y = 0;                                                  \
    FEISTEL(key, x, y, n) absorb(buffer, x ^ y);                               \
    return (Digest){{buffer[0]}};                                              \
  }
__attribute__((noinline)) Digest hash(Key *key, u32 x, u32 n) BODY REF Digest
    reference(Key *key, u32 x, u32 n) BODY static Key key;
static u32 got;
HOT void work(void) { got = hash(&key, 9, opaque(ROUNDS)).w[0]; }
int main(void) {
  FILL(key.s, 1);
  on_small_stack(work, 64 * 1024);
  CHECK(got, reference(&key, 9, ROUNDS).w[0]);
  return PASS();
}
