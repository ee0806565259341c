// Wrong assumption: a volatile load is a lookup like any other. A signal
// handler rekeys the tables in the middle of a loop that has no stores and no
// calls.
#include "trap.h"

static volatile sig_atomic_t T[4][256];
static volatile u32 *volatile keys;

HOT u32 cipher(const volatile u32 *key, u32 x) {
  BEGIN(x);
  for (u32 r = 0; r < ROUNDS; r++)
    ROUND(T, key[r]);
  return RESULT;
}

static void handler(int number) {
  (void)number;
  FILL(T, 2);
  allow_keys(keys);
}

REF u32 reference(u32 x) {
  Model m;
  model_begin(&m, x);
  for (u32 r = 0; r < ROUNDS; r++) {
    if (r % (ROUNDS / 2) == 0)
      model_fill(&m, r ? 2 : 1);
    model_round(&m, r);
  }
  return model_result(&m);
}

int main(void) {
  keys = split_keys();
  on_signal(SIGSEGV, handler);
  for (u32 x = 0; x < 4; x++) {
    FILL(T, 1);
    forbid_keys(keys);
    CHECK(cipher(keys, x), reference(x));
  }
  return PASS();
}
