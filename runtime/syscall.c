//===- syscall.c - Linux system calls on RV32 -----------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "syscall.h"
#include <errno.h>

/// picolibc shares Linux's error numbers only up to ERANGE.
static int translate_error(int error) {
  switch (error) {
  case 36:
    return ENAMETOOLONG;
  case 38:
    return ENOSYS;
  case 39:
    return ENOTEMPTY;
  case 40:
    return ELOOP;
  case 75:
    return EOVERFLOW;
  case 122:
    return EDQUOT;
  default:
    return error <= ERANGE ? error : EIO;
  }
}

long __linux_call(enum linux_call call, const long arguments[5]) {
  register long a0 __asm__("a0") = arguments[0];
  register long a1 __asm__("a1") = arguments[1];
  register long a2 __asm__("a2") = arguments[2];
  register long a3 __asm__("a3") = arguments[3];
  register long a4 __asm__("a4") = arguments[4];
  register long a7 __asm__("a7") = call;
  __asm__ volatile("ecall"
                   : "+r"(a0)
                   : "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a7)
                   : "memory");
  long result = a0;
  if (result >= 0 || result < -4095)
    return result;
  errno = translate_error(-result);
  return -1;
}
