// A signal saves the vector registers too.
#include "scenario.h"

#define WITH_VECTORS(text)                                                     \
  ".option push; .option arch, +v; " text "; .option pop"

struct vector_state {
  unsigned long length, type, start, status;
  uint32_t registers[32][4];
};

static void set_vectors(unsigned long seed) {
  __asm__ volatile(WITH_VECTORS("vsetvli t0, zero, e8, m8, ta, ma; vid.v v0;"
                                "vadd.vx v0, v0, %0; vadd.vx v8, v0, %0;"
                                "vadd.vx v16, v8, %0; vadd.vx v24, v16, %0;"
                                "vsetvl zero, %0, %1; csrw vcsr, %0;"
                                "csrw vstart, %1")
                   :
                   : "r"(seed), "r"(seed % 3)
                   : "t0");
}

static void get_vectors(struct vector_state *state) {
  __asm__ volatile(
      WITH_VECTORS("csrr %0, vl; csrr %1, vtype; csrrw %2, vstart, zero;"
                   "csrr %3, vcsr; vs8r.v v0, (%4); vs8r.v v8, (%5);"
                   "vs8r.v v16, (%6); vs8r.v v24, (%7)")
      : "=&r"(state->length), "=&r"(state->type), "=&r"(state->start),
        "=&r"(state->status)
      : "r"(state->registers[0]), "r"(state->registers[8]),
        "r"(state->registers[16]), "r"(state->registers[24])
      : "memory");
}

// Uses the vectors, and is interrupted in turn, `phase` deep.
HANDLER(keep_vectors) {
  struct vector_state before, after;
  unsigned long seed = ++handled % 7 + phase;
  set_vectors(seed);
  get_vectors(&before);
  set_vectors(seed);
  if (number == USR1 && phase--)
    send_signal(USR1);
  get_vectors(&after);
  CHECK(before.length == seed && !memcmp(&before, &after, sizeof before));
}

SCENARIO(sigreturn_restores_the_vector_registers) {
  on_signal(USR1, keep_vectors);
  phase = 8;
  keep_vectors(USR1, 0, 0);
  CHECK(handled == 9);
}

SCENARIO(vectors_are_restored_with_no_free_descriptor) {
  use_up_descriptors();
  sigreturn_restores_the_vector_registers();
}

SCENARIO(vectors_are_restored_in_a_process_that_is_not_dumpable) {
  enum { SET_DUMPABLE = 4, NOBODY = 65534 };
  // Root could still open /proc/self/mem. For any other user this fails.
  CALL(146, NOBODY);
  CHECK(CALL(167, SET_DUMPABLE, 0) == 0);
  sigreturn_restores_the_vector_registers();
}

HANDLER(use_vectors) { set_vectors(++handled % 16); }

SCENARIO(timer_may_interrupt_the_restoring_of_vectors) {
  struct vector_state before, after;
  on_signal(USR1, use_vectors);
  on_signal(ALRM, use_vectors);
  set_vectors(5);
  get_vectors(&before);
  set_timer(300);
  for (int i = 0; i != 5000; ++i) {
    set_vectors(5);
    send_signal(USR1);
    get_vectors(&after);
    CHECK(!memcmp(&before, &after, sizeof before));
  }
  set_timer(0);
  CHECK(handled > 5000);
}
