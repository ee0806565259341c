// Each thread and each process has tables of its own.
#include "scenario.h"

static _Alignas(PAGE) volatile uint32_t table[256];

static void check_poisoned(void) {
  for (unsigned long row = 0; row != 256; ++row)
    CHECK(cx_ptlu(row, 1, 1, 0, 0) != 0 && cx_ptlu(row, 1, 1, 0, 7) != 0);
  CHECK(cx_ptlchk(0) == 1);
  CHECK(cx_ptlchk(0) == 2);
}

SCENARIO(program_starts_poisoned_and_untagged) { check_poisoned(); }

static void use_own_tables(void) {
  check_poisoned();
  cx_ptlclr();
  fill(9);
  ++phase;
}

SCENARIO(each_thread_starts_poisoned_and_has_its_own_tables) {
  cx_ptlclr();
  fill(7);
  cx_ptltag(0);
  for (int i = 1; i != 40; ++i) {
    start_thread(use_own_tables);
    wait_for_phase(i);
  }
  CHECK(holds(7) && cx_ptlchk(0) == 0);
}

SCENARIO(fork_child_gets_a_copy_of_the_tables) {
  fill(7);
  cx_ptltag(3);
  long child = fork_process();
  CHECK(holds(7) && cx_ptlchk(3) == 0);
  if (child == 0) {
    fill(9);
    CHECK(CACHED(table, 1, 0) == 0);
    exit(42);
  }
  CHECK(wait_for(child) == 42 && holds(7));
}

static void keep_busy(void) {
  for (++phase;;)
    fill(1);
}

HANDLER(raise_again) { send_signal(number); }

// Unlike a plain SIGTERM, this one reaches QEMU, which ends the process itself.
SCENARIO(die_of_sigterm_while_other_threads_run) {
  enum { TERM = 15, RESETHAND = 0x80000000 };
  long action[4] = {(long)raise_again, RESETHAND};
  CHECK(CALL(134, TERM, (long)action, 0, 8) == 0);
  for (int i = 1; i != 4; ++i) {
    start_thread(keep_busy);
    wait_for_phase(i);
  }
  send_signal(TERM);
  wait_for_phase(0);
}
