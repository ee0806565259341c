// When a lookup sees a store, and when it does not.
#include "scenario.h"

static _Alignas(PAGE) volatile uint32_t table[256], other[256];

SCENARIO(lookup_is_stale_until_its_own_id_is_synced) {
  CHECK(CACHED(table, 1, 0) == 0 && LOOKUP("cx.sbox", table, 1, 3, 0) == 0);
  table[1] = table[200] = 5;
  CHECK(CACHED(table, 1, 0) == 0 && CACHED(table, 200, 0) == 0);
  cx_sboxsync(0);
  CHECK(CACHED(table, 1, 0) == 5 && LOOKUP("cx.sbox", table, 1, 3, 0) == 0);
  cx_sboxsync(3);
  CHECK(LOOKUP("cx.sbox", table, 1, 3, 0) == 5);
}

SCENARIO(store_before_the_first_lookup_is_missed_too) {
  volatile uint32_t local[256], *mapped = (uint32_t *)map(0, PAGE, READ_WRITE);
  local[1] = 0;
  process_id();
  table[1] = local[1] = mapped[1] = 5;
  __asm__ volatile(".option push; .option arch, +a;"
                   "amoadd.w zero, %1, (%0); .option pop"
                   :
                   : "r"(other + 1), "r"(5)
                   : "memory");
  volatile uint32_t *tables[] = {table, other, local, mapped};
  cx_sboxsync(1);
  for (int i = 0; i != 4; ++i)
    CHECK(CACHED(tables[i], 1, 0) == 0 && CACHED(tables[i], 1, 1) == 5);
}

SCENARIO(each_id_misses_the_stores_since_its_own_sync) {
  table[1] = 1;
  cx_sboxsync(1);
  table[1] = 2;
  cx_sboxsync(2);
  table[1] = 3;
  CHECK(CACHED(table, 1, 1) == 1 && CACHED(table, 1, 2) == 2);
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

SCENARIO(one_id_serves_more_tables_than_it_can_copy) {
  enum { COUNT = 5000 };
  char *pages = map(0, COUNT * PAGE, READ_WRITE);
  for (uint32_t round = 0; round != 2; ++round) {
    for (uint32_t i = 0; i != COUNT; ++i)
      *(uint32_t *)(pages + i * PAGE) = i + round;
    cx_sboxsync(1);
    for (uint32_t i = COUNT; i-- != 0;)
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
