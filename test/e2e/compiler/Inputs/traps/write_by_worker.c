// Wrong assumption: it is enough for the code that writes a table to discard
// its own hart's copy. Here a worker thread rekeys between the main thread's
// calls.
// FLAGS: -pthread
#include "trap.h"
#include <pthread.h>

static u32 T[4][256];

HOT u32 cipher(u32 x, u32 rounds) { return CIPHER(T, x, rounds); }

static void *rekey(void *seed) {
  FILL(T, *(u32 *)seed);
  return 0;
}

int main(void) {
  for (u32 seed = 1; seed <= 6; seed++) {
    pthread_t worker;
    NEED(pthread_create(&worker, 0, rekey, &seed) == 0);
    NEED(pthread_join(worker, 0) == 0);
    CHECK(errors(cipher, seed), 0);
  }
  return PASS();
}
