// Wrong assumption: the 16 KiB that save a program's on-chip tables can be part
// of every frame. This program never owns them, and runs one lookup on a small
// stack.
// FLAGS: -mcrypto-ext-constant-time
#include "trap.h"
#include <ucontext.h>

static const u32 T[256] = {ENTRIES(ENTRY, 1, 0)};
static ucontext_t caller, task;
static volatile u32 word = 0x1234;

HOT void work(void) { word = opaque(T[word & 255]); }

int main(void) {
  enum { GUARD = 8, STACK = 3 };
  char *pages = map_pages(GUARD + STACK, MAP_PRIVATE);
  for (u32 i = 0; i < GUARD; i++)
    protect(pages + i * PAGE, PROT_NONE);
  NEED(getcontext(&task) == 0);
  task.uc_stack.ss_sp = pages + GUARD * PAGE;
  task.uc_stack.ss_size = STACK * PAGE;
  task.uc_link = &caller;
  makecontext(&task, work, 0);
  NEED(swapcontext(&caller, &task) == 0);
  CHECK(word, ref_entry(1, 0, 0x34));
  return PASS();
}
