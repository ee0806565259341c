// Wrong assumption: a vector of state survives a call or a signal, or all four
// words of a round key exist. A handler encrypts in the middle of the loop; a
// callee does between two loops; and the last round has only three key words.
// FLAGS: -march=rv64gcv_xcryptvptlu -mtune=cx-1w-128
// RUNS: first:vptlux second:vptlux
#include "trap.h"

// The keys of the short rounds, and a few more, come before the last page.
enum { SHORT = 64, LONG = 300, KEYS = 4 * (SHORT + LONG) + 3 };
static const u32 A[4][256] = TABLES(1), B[4][256] = TABLES(2);
static u32 *keys;
static volatile u32 faults, from_handler;

#define ROUNDS_FROM(T, k, count)                                               \
  for (u32 r = 0; r < (count); r++, k += 4) {                                  \
    ROUND(T, 0);                                                               \
    s0 ^= k[0], s1 ^= k[1], s2 ^= k[2], s3 ^= k[3];                            \
  }
#define SECOND_BODY(T)                                                         \
  BEGIN(x);                                                                    \
  ROUNDS_FROM(T, k, SHORT)                                                     \
  return RESULT
#define FIRST_BODY(T, callee)                                                  \
  const __typeof__(*k) *start = k;                                             \
  BEGIN(1);                                                                    \
  ROUNDS_FROM(T, k, SHORT)                                                     \
  s1 ^= callee(s0, start);                                                     \
  ROUNDS_FROM(T, k, LONG)                                                      \
  ROUND(T, 0);                                                                 \
  s0 ^= k[0], s1 ^= k[1], s2 ^= k[2];                                          \
  return RESULT

HOT u32 second(u32 x, const u32 *k) { SECOND_BODY(B); }
HOT u32 first(const u32 *k) { FIRST_BODY(A, second); }
REF u32 ref_second(u32 x, const volatile u32 *k) {
  SECOND_BODY(((const volatile u32(*)[256])B));
}
REF u32 ref_first(const volatile u32 *k) {
  FIRST_BODY(((const volatile u32(*)[256])A), ref_second);
}

static void handler(int number) {
  NEED(++faults < 100);
  for (u32 n = 0; n < 8; n++)
    from_handler = second(number, keys);
  protect((char *)&keys[KEYS] - PAGE, PROT_READ);
}

int main(void) {
  char *last_page = map_pages(3, MAP_PRIVATE) + PAGE;
  protect(last_page + PAGE, PROT_NONE);
  keys = (u32 *)(last_page + PAGE) - KEYS;
  for (u32 i = 0; i < KEYS; i++)
    keys[i] = ref_entry(3, 0, i);
  u32 want = ref_first(keys);
  on_signal(SIGSEGV, handler);
  for (u32 n = 1; n <= 8; n++) {
    protect(last_page, PROT_NONE);
    CHECK(first(keys), want);
    CHECK(faults, n);
    CHECK(from_handler, ref_second(SIGSEGV, keys));
  }
  return PASS();
}
