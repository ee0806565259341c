// Lookups in memory that cannot be read.
#include "scenario.h"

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

static long file;

HANDLER(extend_file) {
  last_fault = *info;
  memcpy(&faulting_instruction, (void *)context->registers[0], 4);
  ++handled;
  CALL(46, file, PAGE);
}

SCENARIO(lookup_past_the_end_of_a_file_is_a_bus_error) {
  char *page = map_file(&file);
  on_signal(BUS, extend_file);
  for (int aliased = 0; aliased != 2; ++aliased) {
    CHECK(CACHED(page, 1, 0) == 0 && ALIASED(page, 1) == 0);
    CALL(46, file, 0);
    CHECK(handled == aliased);
    CHECK((aliased ? ALIASED(page, 1) : CACHED(page, 1, 0)) == 0);
    CHECK(handled == aliased + 1 && (faulting_instruction & 0x7f) == 0x0b);
    CHECK(last_fault.number == BUS && last_fault.code == NO_SUCH_ADDRESS);
    CHECK(last_fault.address == page + 4);
  }
}

SCENARIO(die_of_a_bus_error) {
  char *page = map_file(&file);
  CALL(46, file, 0);
  CACHED(page, 0, 0);
}

SCENARIO(die_of_a_bus_error_that_is_blocked) {
  set_blocked_signals(UINT64_MAX);
  die_of_a_bus_error();
}

SCENARIO(die_of_a_null_table) { CACHED(NULL, 0, 0); }

SCENARIO(die_of_a_fault_that_is_blocked) {
  char *end = map_guarded();
  set_blocked_signals(UINT64_MAX);
  CACHED(end, 0, 0);
}
