// The Linux interfaces that the emulator's tests need. They are raw system
// calls, because RV32's C library has no signals, mappings or threads.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition)                                                       \
  ((condition) ? (void)0                                                       \
               : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))

enum { PAGE = 4096, NO_ACCESS = 0, READ_WRITE = 3, EXECUTABLE = 7 };
enum {
  ILL = 4,
  BUS = 7,
  USR1 = 10,
  SEGV = 11,
  USR2 = 12,
  ALRM = 14,
  CHLD = 17
};
enum { NOT_MAPPED = 1, NOT_PERMITTED = 2, NO_SUCH_ADDRESS = 2 };

struct signal_info {
  int number, error, code;
  void *address;
};

struct signal_context {
  long flags, link, stack[3];
  char mask[128];
  // x0's place holds the pc.
  _Alignas(16) unsigned long registers[32];
};

typedef void handler_fn(int, struct signal_info *, struct signal_context *);

#define CALL(number, ...) call(number, (long[6]){__VA_ARGS__})

static inline long call(long number, const long *arguments) {
  register long a0 __asm__("a0") = arguments[0];
  register long a1 __asm__("a1") = arguments[1];
  register long a2 __asm__("a2") = arguments[2];
  register long a3 __asm__("a3") = arguments[3];
  register long a4 __asm__("a4") = arguments[4];
  register long a5 __asm__("a5") = arguments[5];
  register long a7 __asm__("a7") = number;
  __asm__ volatile("ecall"
                   : "+r"(a0)
                   : "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a5), "r"(a7)
                   : "memory");
  return a0;
}

static inline long process_id(void) { return CALL(172, 0); }
static inline void send_signal(int number) { CALL(129, process_id(), number); }

/// The handler may nest, and runs on the alternate stack if there is one.
static inline void on_signal(int number, handler_fn *handler) {
  enum { SIGINFO = 4, ONSTACK = 0x08000000, NODEFER = 0x40000000 };
  long action[4] = {(long)handler, SIGINFO | ONSTACK | NODEFER};
  CHECK(CALL(134, number, (long)action, 0, 8) == 0);
}

static inline void set_blocked_signals(uint64_t mask) {
  CHECK(CALL(135, 2, (long)&mask, 0, 8) == 0);
}

static inline void set_alternate_stack(void *base, long size) {
  long stack[3] = {(long)base, 0, size};
  CHECK(CALL(132, (long)stack) == 0);
}

static inline void set_timer(long microseconds) {
  long timer[4] = {0, microseconds, 0, microseconds};
  CHECK(CALL(103, 0, (long)timer) == 0);
}

/// Private, anonymous memory; exactly at `address` unless that is null.
static inline char *map(void *address, long size, int protection) {
  long result =
      CALL(222, (long)address, size, protection, address ? 0x32 : 0x22, -1);
  CHECK(result % PAGE == 0);
  return (char *)result;
}

/// A shared page of a new file, whose descriptor goes to `file`.
static inline char *map_file(long *file) {
  *file = CALL(279, (long)"table");
  CHECK(CALL(46, *file, PAGE) == 0);
  return (char *)CALL(222, 0, PAGE, READ_WRITE, 1, *file);
}

static inline void unmap(void *page) {
  CHECK(CALL(215, (long)page, PAGE) == 0);
}

static inline void protect(void *page, int protection) {
  CHECK(CALL(226, (long)page, PAGE, protection) == 0);
}

/// From here on, the process can open no file.
static inline void use_up_descriptors(void) {
  enum { FILE_LIMIT = 7 };
  uint64_t limit[2] = {3, 3};
  CHECK(CALL(261, 0, FILE_LIMIT, (long)limit) == 0);
}

static inline long fork_process(void) { return CALL(220, CHLD); }

/// The exit status of a child.
static inline int wait_for(long child) {
  enum { BY_PID = 1, EXITED = 4, STATUS = sizeof(long) == 8 ? 6 : 5 };
  int info[32];
  CHECK(CALL(95, BY_PID, child, (long)info, EXITED) == 0);
  return info[STATUS];
}

/// The thread shares its creator's thread-local variables.
static inline void start_thread(void (*body)(void)) {
  enum { SHARE_EVERYTHING = 0x50f00 };
  char *stack = map(0, 16 * PAGE, READ_WRITE) + 16 * PAGE;
  register long a0 __asm__("a0") = SHARE_EVERYTHING;
  register char *a1 __asm__("a1") = stack;
  __asm__ volatile("li a7, 220; ecall; bnez a0, 1f;"
                   "jalr %2; li a0, 0; li a7, 93; ecall; 1:"
                   : "+r"(a0)
                   : "r"(a1), "r"(body)
                   : "a7", "memory");
}
