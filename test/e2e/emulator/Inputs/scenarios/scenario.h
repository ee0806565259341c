// What the emulator's self-checking scenarios share.
#ifndef SCENARIO_H
#define SCENARIO_H

#include "../linux.h"
#include <string.h>
#include <xcrypt.h>

void add_scenario(const char *name, void (*run)(void));

/// One whose name begins with die_of_ must be killed by a signal.
#define SCENARIO(function)                                                     \
  static void function(void);                                                  \
  __attribute__((constructor)) static void add_##function(void) {              \
    add_scenario(#function, function);                                         \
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

extern volatile int phase, handled;

static inline void fill(unsigned long value) {
  cx_ptlw(0, value, 0, 4, 0);
  cx_ptlw(255, value, 7, 4, 0);
}

static inline int holds(unsigned long value) {
  return cx_ptlu(0, 1, 4, 0, 0) == value && cx_ptlu(255, 1, 4, 0, 7) == value;
}

static inline void wait_for_phase(int wanted) {
  while (phase != wanted)
    continue;
}

#endif
