// Self-checking scenarios for the emulator. The argument names the one to run.
#include "linux.h"
#include <setjmp.h>
#include <string.h>
#include <xcrypt.h>

static struct {
  const char *name;
  void (*run)(void);
} scenarios[64];
static unsigned count;

#define SCENARIO(function)                                                     \
  static void function(void);                                                  \
  __attribute__((constructor)) static void add_##function(void) {              \
    scenarios[count].name = #function;                                         \
    scenarios[count++].run = function;                                         \
  }                                                                            \
  static void function(void)

#define HANDLER(function)                                                      \
  __attribute__((noinline)) static void function(                              \
      int number, struct signal_info *info, struct signal_context *context)

// Assembly, so that the compiler neither moves nor merges lookups.
#define LOOKUP(mnemonic, base, index, id, aliased)                             \
  ({                                                                           \
    uint32_t entry;                                                            \
    __asm__ volatile(mnemonic " %0, %1, %2, " #id ", 0, " #aliased             \
                     : "=r"(entry)                                             \
                     : "r"(base), "r"((long)(index))                           \
                     : "memory");                                              \
    entry;                                                                     \
  })
#define CACHED(base, index, id) LOOKUP("cx.sboxa.w", base, index, id, 0)
#define ALIASED(base, index) LOOKUP("cx.sboxa.w", base, index, 0, 1)

static _Alignas(PAGE) volatile uint32_t table[256], other[256];
static volatile int phase, handled;

static void fill(unsigned long value) {
  cx_ptlw(0, value, 0, 4, 0);
  cx_ptlw(255, value, 7, 4, 0);
}

static int holds(unsigned long value) {
  return cx_ptlu(0, 1, 4, 0, 0) == value && cx_ptlu(255, 1, 4, 0, 7) == value;
}

static void wait_for_phase(int wanted) {
  while (phase != wanted)
    continue;
}

// Staleness

SCENARIO(lookup_is_stale_until_its_own_id_is_synced) {
  CHECK(CACHED(table, 1, 0) == 0 && LOOKUP("cx.sbox", table, 1, 3, 0) == 0);
  table[1] = table[200] = 5;
  CHECK(CACHED(table, 1, 0) == 0 && CACHED(table, 200, 0) == 0);
  cx_sboxsync(0);
  CHECK(CACHED(table, 1, 0) == 5 && LOOKUP("cx.sbox", table, 1, 3, 0) == 0);
  cx_sboxsync(3);
  CHECK(LOOKUP("cx.sbox", table, 1, 3, 0) == 5);
}

SCENARIO(sync_before_the_store_does_not_help) {
  CHECK(CACHED(table, 1, 0) == 0);
  cx_sboxsync(0);
  table[1] = 5;
  CHECK(CACHED(table, 1, 0) == 0);
}

SCENARIO(aliased_lookup_is_fresh_and_syncs_nothing) {
  CHECK(CACHED(table, 1, 0) == 0);
  table[1] = 5;
  CHECK(ALIASED(table, 1) == 5 && CACHED(table, 1, 0) == 0);
}

SCENARIO(tables_that_share_an_id_stay_apart_and_stale) {
  table[1] = 1, other[1] = 2;
  cx_sboxsync(2);
  CHECK(CACHED(table, 1, 2) == 1 && CACHED(other, 1, 2) == 2);
  table[1] = other[1] = 3;
  CHECK(CACHED(table, 1, 2) == 1 && CACHED(other, 1, 2) == 2);
}

SCENARIO(one_id_serves_a_thousand_tables) {
  char *pages = map(0, 1000 * PAGE, READ_WRITE);
  for (uint32_t round = 0; round != 2; ++round) {
    for (uint32_t i = 0; i != 1000; ++i)
      *(uint32_t *)(pages + i * PAGE) = i + round;
    cx_sboxsync(1);
    for (uint32_t i = 1000; i-- != 0;)
      CHECK(CACHED(pages + i * PAGE, 0, 1) == i + round);
  }
}

SCENARIO(system_call_syncs_every_id) {
  CHECK(CACHED(table, 1, 0) == 0 && CACHED(table, 1, 3) == 0);
  table[1] = 5;
  process_id();
  CHECK(CACHED(table, 1, 0) == 5 && CACHED(table, 1, 3) == 5);
}

HANDLER(look_up_and_skip) {
  handled = CACHED(table, 1, 0);
  context->registers[0] += 4;
}

SCENARIO(trap_syncs) {
  on_signal(ILL, look_up_and_skip);
  CHECK(CACHED(table, 1, 0) == 0);
  table[1] = 5;
  __asm__ volatile(".word 0xffffffab" : : : "memory");
  CHECK(handled == 5);
}

static void store_and_sync(void) {
  wait_for_phase(1);
  table[1] = 5;
  cx_sboxsync(0);
  phase = 2;
  wait_for_phase(3);
}

SCENARIO(another_threads_sync_does_not_help) {
  start_thread(store_and_sync);
  CHECK(CACHED(table, 1, 0) == 0);
  phase = 1;
  wait_for_phase(2);
  CHECK(CACHED(table, 1, 0) == 0);
  cx_sboxsync(0);
  CHECK(CACHED(table, 1, 0) == 5);
}

// Faults

static char *volatile locked;
static struct signal_info last_fault;
static uint32_t faulting_instruction;

HANDLER(repair) {
  last_fault = *info;
  memcpy(&faulting_instruction, (void *)context->registers[0], 4);
  ++handled;
  fill(99);
  *(uint32_t *)map(locked, PAGE, READ_WRITE) = 0x11223344;
}

static void expect_fault(void *address, int code) {
  enum { OPCODE = 0x7f, CUSTOM_0 = 0x0b };
  CHECK(handled == 1 && last_fault.number == SEGV);
  CHECK(last_fault.address == address && last_fault.code == code);
  CHECK((faulting_instruction & OPCODE) == CUSTOM_0);
  handled = 0;
}

/// Returns the end of a readable page, which a locked one follows.
static char *map_guarded(void) {
  locked = map(0, 2 * PAGE, READ_WRITE) + PAGE;
  protect(locked, NO_ACCESS);
  on_signal(SEGV, repair);
  return locked;
}

SCENARIO(short_table_may_end_at_a_guard_page) {
  uint32_t *entries = (uint32_t *)map_guarded() - 64;
  entries[63] = 5;
  cx_sboxsync(0);
  CHECK(CACHED(entries, 63, 0) == 5 && ALIASED(entries, 63) == 5 && !handled);
}

SCENARIO(protected_lookup_faults_and_resumes_with_its_tables) {
  char *end = map_guarded();
  fill(7);
  CHECK(CACHED(end - 8, 2, 0) == 0x11223344);
  expect_fault(end, NOT_PERMITTED);
  // Neither an earlier lookup nor aliasing gets past the protection.
  protect(end, NO_ACCESS);
  CHECK(CACHED(end, 1, 0) == 0);
  expect_fault(end + 4, NOT_PERMITTED);
  protect(end, NO_ACCESS);
  CHECK(LOOKUP("cx.sboxa.b", end, 3, 0, 1) == 0x11);
  expect_fault(end + 3, NOT_PERMITTED);
  CHECK(holds(7));
}

SCENARIO(unmapped_lookup_faults_and_resumes) {
  on_signal(SEGV, repair);
  // The top bit of an RV32 address is set.
  locked = map((void *)0xa0000000UL, PAGE, READ_WRITE);
  unmap(locked);
  CHECK(CACHED(locked, 0, 0) == 0x11223344);
  expect_fault(locked, NOT_MAPPED);
}

SCENARIO(entry_across_two_pages_faults_on_the_second) {
  char *end = map_guarded();
  end[-1] = 0x55;
  cx_sboxsync(0);
  CHECK(CACHED(end - 5, 1, 0) == 0x22334455);
  expect_fault(end, NOT_PERMITTED);
}

SCENARIO(lookup_into_x0_faults) {
  char *end = map_guarded();
  __asm__ volatile("cx.sbox zero, %0, zero, 0, 0, 0" : : "r"(end) : "memory");
  expect_fault(end, NOT_PERMITTED);
}

SCENARIO(fault_leaves_the_destination_alone) {
  char *end = map_guarded(), *base = end;
  __asm__ volatile("cx.sbox %0, %0, zero, 0, 0, 0" : "+r"(base) : : "memory");
  CHECK((long)base == 0x11223344);
  expect_fault(end, NOT_PERMITTED);
}

static void lock_page(void) {
  wait_for_phase(1);
  protect(locked, NO_ACCESS);
  phase = 2;
}

SCENARIO(another_threads_mprotect_takes_effect) {
  char *end = map_guarded();
  protect(end, READ_WRITE);
  start_thread(lock_page);
  CHECK(CACHED(end, 0, 0) == 0);
  phase = 1;
  wait_for_phase(2);
  CHECK(CACHED(end, 0, 0) == 0x11223344);
  expect_fault(end, NOT_PERMITTED);
}

// Code

SCENARIO(instruction_may_lie_across_two_pages_and_be_replaced) {
  extern const char rolx_code[8], mulmod_code[8];
  __asm__(".pushsection .rodata; rolx_code: cx.rolx a0, a0, a1, 8; ret; nop;"
          "mulmod_code: cx.mulmod a0, a0, a1; ret; nop; .popsection");
  char *code = map(0, 2 * PAGE, EXECUTABLE) + PAGE - 2;
  for (int i = 0; i != 4; ++i) {
    memcpy(code, i % 2 ? mulmod_code : rolx_code, 8);
    CALL(259, (long)code, (long)code + 8); // riscv_flush_icache
    CHECK(((long (*)(long, long))code)(3, 5) == (i % 2 ? 15 : 0x305));
  }
}

// Threads and processes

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

// Signals

HANDLER(clobber) {
  cx_ptlclr();
  fill(99);
  cx_ptltag(99);
  ++handled;
}

SCENARIO(sigreturn_restores_tables_ownership_tag_and_misses) {
  on_signal(USR1, clobber);
  fill(7);
  send_signal(USR1);
  CHECK(holds(7) && cx_ptlchk(99) == -1);
  cx_ptltag(3);
  CHECK(cx_ptlchk(4) == 1);
  send_signal(USR1);
  CHECK(cx_ptlchk(99) == 2 && cx_ptlchk(3) == 0 && handled == 2);
}

SCENARIO(handler_that_is_called_saves_nothing) {
  handler_fn *volatile function = clobber;
  function(0, 0, 0);
  on_signal(USR1, clobber);
  fill(7);
  send_signal(USR1);
  CHECK(holds(7));
  function(0, 0, 0);
  CHECK(holds(99) && handled == 3);
}

HANDLER(fill_then_chain) {
  fill(8);
  __attribute__((musttail)) return ((handler_fn *volatile){clobber})(
      number, info, context);
}

SCENARIO(handler_may_tail_call_another) {
  on_signal(USR1, fill_then_chain);
  on_signal(USR2, clobber);
  fill(7);
  send_signal(USR1);
  CHECK(holds(7) && handled == 1);
}

HANDLER(nest) {
  int depth = ++handled;
  CHECK(holds(depth - 1));
  fill(depth);
  if (depth != 200)
    send_signal(USR1);
  CHECK(holds(depth));
}

SCENARIO(nested_handlers_inherit_and_restore) {
  on_signal(USR1, nest);
  fill(0);
  send_signal(USR1);
  CHECK(holds(0) && handled == 200);
}

SCENARIO(signals_may_arrive_together) {
  on_signal(USR1, clobber);
  on_signal(USR2, fill_then_chain);
  set_blocked_signals(UINT64_MAX);
  send_signal(USR1);
  send_signal(USR2);
  fill(7);
  set_blocked_signals(0);
  CHECK(holds(7) && handled == 2);
}

SCENARIO(tables_take_no_room_on_an_alternate_stack) {
  char *pages = map(0, 9 * PAGE, NO_ACCESS);
  set_alternate_stack(map(pages + 8 * PAGE, PAGE, READ_WRITE), PAGE);
  on_signal(USR1, clobber);
  fill(7);
  send_signal(USR1);
  CHECK(holds(7) && handled == 1);
}

static char *timer_page;

HANDLER(repair_either) {
  if (info->address == timer_page)
    protect(timer_page, READ_WRITE);
  else
    repair(number, info, context);
}

// It has a fault of its own, perhaps before the interrupted one is handled.
HANDLER(tick) {
  fill(99);
  protect(timer_page, NO_ACCESS);
  CHECK(CACHED(timer_page, 0, 0) == 0);
  ++phase;
}

SCENARIO(timer_may_interrupt_anything) {
  char *end = map_guarded();
  timer_page = map(0, PAGE, NO_ACCESS);
  on_signal(SEGV, repair_either);
  on_signal(ALRM, tick);
  set_timer(500);
  for (unsigned long i = 0; phase < 400; ++i) {
    fill(i % 1000);
    protect(end, NO_ACCESS);
    CHECK(CACHED(end, 0, 0) == 0x11223344);
    expect_fault(end, NOT_PERMITTED);
    for (int j = 0; j != 20; ++j)
      CHECK(holds(i % 1000));
  }
  set_timer(0);
}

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

static jmp_buf escape;

HANDLER(jump_out) {
  fill(8);
  longjmp(escape, 1);
}

static void signal_from_depth(unsigned depth) {
  *(volatile char *)__builtin_alloca(16 * depth + 1) = 0;
  if (!setjmp(escape))
    send_signal(USR2);
}

// Saved tables that were never forgotten would take 300 MB.
HANDLER(abandon_many_frames) {
  for (unsigned i = 0; i != 20000; ++i)
    signal_from_depth(i % 1000);
  CHECK(holds(8));
}

SCENARIO(longjmp_keeps_the_handlers_tables_and_the_outer_frame) {
  on_signal(USR1, abandon_many_frames);
  on_signal(USR2, jump_out);
  fill(7);
  send_signal(USR1);
  CHECK(holds(7));
}

#ifdef __GLIBC__
#include <ucontext.h>

static ucontext_t first, second;

HANDLER(switch_context) {
  fill(99);
  if (number == USR1)
    swapcontext(&first, &second);
  else
    swapcontext(&second, &first);
}

static void coroutine(void) {
  fill(8);
  send_signal(USR2);
  handled = holds(8);
}

SCENARIO(handlers_may_return_in_any_order) {
  on_signal(USR1, switch_context);
  on_signal(USR2, switch_context);
  getcontext(&second);
  second.uc_stack.ss_sp = map(0, 16 * PAGE, READ_WRITE);
  second.uc_stack.ss_size = 16 * PAGE;
  second.uc_link = &first;
  makecontext(&second, coroutine, 0);
  fill(7);
  send_signal(USR1);
  CHECK(holds(7));
  swapcontext(&first, &second);
  CHECK(handled);
}
#endif

// These end the program with a signal.

SCENARIO(die_of_a_null_table) { CACHED(NULL, 0, 0); }

SCENARIO(die_of_a_fault_that_is_blocked) {
  char *end = map_guarded();
  set_blocked_signals(UINT64_MAX);
  CACHED(end, 0, 0);
}

int main(int argc, char **argv) {
  for (unsigned i = 0; i != count; ++i)
    if (argc > 1 && !strcmp(argv[1], scenarios[i].name)) {
      scenarios[i].run();
      return puts("ok") < 0;
    }
  return 2;
}
