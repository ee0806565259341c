//===- syscall.h - Linux system calls on RV32 -----------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_RUNTIME_SYSCALL_H
#define XCRYPT_RUNTIME_SYSCALL_H

enum linux_call {
  LINUX_IOCTL = 29,
  LINUX_UNLINKAT = 35,
  LINUX_OPENAT = 56,
  LINUX_CLOSE = 57,
  LINUX_LLSEEK = 62,
  LINUX_READ = 63,
  LINUX_WRITE = 64,
  LINUX_PREAD = 67,
  LINUX_EXIT_GROUP = 94,
  LINUX_KILL = 129,
  LINUX_GETPID = 172,
  LINUX_BRK = 214,
  LINUX_GETRANDOM = 278,
  LINUX_STATX = 291,
  LINUX_CLOCK_GETTIME64 = 403,
};

enum { LINUX_AT_FDCWD = -100 };

/// Returns the call's result, or sets errno and returns -1.
long __linux_call(enum linux_call call, const long arguments[5]);

#define LINUX(call, ...)                                                       \
  __linux_call(LINUX_##call, (const long[5]){__VA_ARGS__})

/// ISO C leaves the POSIX names to the program, which may define its own.
#define REPLACEABLE __attribute__((weak))

#endif // XCRYPT_RUNTIME_SYSCALL_H
