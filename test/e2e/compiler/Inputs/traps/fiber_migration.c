// Wrong assumption: a call that cannot write a table returns on the same hart.
// This one moves a fiber, with no system call, to a thread that has cached the
// old key.
// FLAGS: -pthread -mtune=cx-4w-plus
#include "trap.h"
#include <pthread.h>

// Saves ra, sp and s0-s11 in `from`, and loads them from `to`.
typedef unsigned long Context[14];
void switch_to(Context from, Context to);
__asm__(".text\nswitch_to:\n"
        "sd ra, 96(a0); sd sp, 104(a0); ld ra, 96(a1); ld sp, 104(a1)\n"
        ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11\n"
        "sd s\\n, 8*\\n(a0); ld s\\n, 8*\\n(a1)\n"
        ".endr\nret");

static u32 tables[4][256], result;
static Context fiber, host;
static _Atomic int stage;

REF void yield(void) { switch_to(fiber, host); }

HOT u32 cipher(const u32 (*restrict T)[256], u32 x, u32 yield_at) {
  BEGIN(x);
  for (u32 r = 0; r < ROUNDS; r++) {
    if (r == yield_at)
      yield();
    ROUND(T, r);
  }
  return RESULT;
}

REF void task(void) {
  result = cipher((void *)opaque((uintptr_t)tables), opaque(9), ROUNDS / 2);
  yield();
}

REF void *worker(void *unused) {
  CHECK(cipher(tables, 9, ROUNDS), expected(1, 9, ROUNDS));
  stage = 1;
  while (stage != 2)
    ;
  switch_to(host, fiber);
  return unused;
}

int main(void) {
  pthread_t thread;
  fiber[12] = (uintptr_t)task;
  fiber[13] = (uintptr_t)map_pages(16, MAP_PRIVATE) + 16 * PAGE;
  FILL(tables, 1);
  NEED(pthread_create(&thread, 0, worker, 0) == 0);
  while (stage != 1)
    ;
  FILL(tables, 2);
  switch_to(host, fiber);
  stage = 2;
  NEED(pthread_join(thread, 0) == 0);
  CHECK(result, expected(2, 9, ROUNDS));
  return PASS();
}
