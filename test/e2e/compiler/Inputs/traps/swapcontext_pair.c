// Wrong assumption: the C library never touches the on-chip tables, so they
// survive a call into it. Through swapcontext, two ciphers interleave their
// round loops.
// RUNS: cipher_a:sbox cipher_b:sbox
#include "trap.h"
#include <ucontext.h>

static const u32 A[4][256] = TABLES(1), B[4][256] = TABLES(2);
static ucontext_t first, second;
static u32 second_result;

#define YIELDING(name, T, self, peer)                                          \
  HOT u32 name(u32 x) {                                                        \
    BEGIN(x);                                                                  \
    for (u32 r = 0; r < 2 * ROUNDS; r++) {                                     \
      ROUND(T, r);                                                             \
      if (r % 256 == 99)                                                       \
        swapcontext(&self, &peer);                                             \
    }                                                                          \
    return RESULT;                                                             \
  }
YIELDING(cipher_a, A, first, second)
YIELDING(cipher_b, B, second, first)

static void coroutine(void) { second_result = cipher_b(8); }

int main(void) {
  NEED(getcontext(&second) == 0);
  second.uc_stack.ss_sp = map_pages(64, MAP_PRIVATE);
  second.uc_stack.ss_size = 64 * PAGE;
  second.uc_link = &first;
  makecontext(&second, coroutine, 0);
  CHECK(cipher_a(7), expected(1, 7, 2 * ROUNDS));
  NEED(swapcontext(&first, &second) == 0);
  CHECK(second_result, expected(2, 8, 2 * ROUNDS));
  return PASS();
}
