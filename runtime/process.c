//===- process.c - Exit, memory, time and entropy -------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "syscall.h"
#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

enum { LINUX_CLOCK_REALTIME, LINUX_CLOCK_MONOTONIC, LINUX_CLOCK_CPUTIME };

void _exit(int status) {
  for (;;)
    LINUX(EXIT_GROUP, status);
}

REPLACEABLE pid_t getpid(void) { return LINUX(GETPID, 0); }

REPLACEABLE int kill(pid_t pid, int number) {
  // picolibc numbers signals as BSD does. Linux agrees on these, which include
  // all of ISO C's.
  if (number <= SIGTERM && number != SIGEMT && number != SIGBUS &&
      number != SIGSYS)
    return LINUX(KILL, pid, number);
  errno = EINVAL;
  return -1;
}

REPLACEABLE void *sbrk(ptrdiff_t increment) {
  uintptr_t end = LINUX(BRK, 0), wanted = end + increment;
  if ((wanted < end) == (increment < 0) &&
      (uintptr_t)LINUX(BRK, wanted) == wanted)
    return (void *)end;
  errno = ENOMEM;
  return (void *)-1;
}

/// In microseconds.
static int64_t read_clock(int clock) {
  struct {
    int64_t seconds, nanoseconds;
  } now;
  LINUX(CLOCK_GETTIME64, clock, (long)&now);
  return now.seconds * 1000000 + (int32_t)now.nanoseconds / 1000;
}

REPLACEABLE int gettimeofday(struct timeval *time, void *zone) {
  (void)zone;
  int64_t now = read_clock(LINUX_CLOCK_REALTIME);
  *time = (struct timeval){now / 1000000, now % 1000000};
  return 0;
}

REPLACEABLE clock_t times(struct tms *used) {
  _Static_assert(CLOCKS_PER_SEC == 1000000, "clock_t counts microseconds");
  *used = (struct tms){.tms_utime = read_clock(LINUX_CLOCK_CPUTIME)};
  return read_clock(LINUX_CLOCK_MONOTONIC);
}

REPLACEABLE int getentropy(void *data, size_t size) {
  // Linux answers a request of up to 256 bytes in full.
  if (size <= 256)
    return LINUX(GETRANDOM, (long)data, size) < 0 ? -1 : 0;
  errno = EIO;
  return -1;
}
