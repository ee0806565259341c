// Wrong assumption: no thread needs the instructions once another has called
// exit. Workers are in their loops as each of these processes ends.
// FLAGS: -pthread
// RUNS: cipher:sbox
#include "trap.h"
#include <pthread.h>
#include <sys/wait.h>

enum { THREADS = 4, STATUS = 42 };
static const u32 T[4][256] = TABLES(1);
static u32 started;

HOT u32 cipher(u32 x) { return CIPHER(T, x, 4); }

REF void *work(void *unused) {
  opaque(cipher(1));
  __atomic_fetch_add(&started, 1, __ATOMIC_RELAXED);
  for (u32 x = 0;; x = cipher(x))
    continue;
  return unused;
}

int main(void) {
  for (u32 n = 0; n < 24; n++) {
    pid_t child = fork();
    if (child == 0) {
      pthread_t thread;
      for (u32 i = 0; i < THREADS; i++)
        NEED(pthread_create(&thread, 0, work, 0) == 0);
      while (__atomic_load_n(&started, __ATOMIC_RELAXED) != THREADS)
        usleep(100);
      _exit(STATUS);
    }
    int status;
    NEED(child > 0 && waitpid(child, &status, 0) == child);
    CHECK(status, STATUS << 8);
  }
  return PASS();
}
