// For programs in constant-time mode. All that a function is given is secret,
// except its count N, which is at most 4, and the pointers.

#ifndef FUZZ_SECRETS_H
#define FUZZ_SECRETS_H

#include "fuzz.h"

#include <stdarg.h>
#include <string.h>
#include <xcrypt.h>

typedef unsigned __int128 u128;
typedef __int128 s128;

#define NOINLINE __attribute__((noinline))

#ifdef __riscv
#define ON_RISCV(Code, Native) Code
#else
#define ON_RISCV(Code, Native) Native
#endif

#define ATTRIBUTE(...) ON_RISCV(__attribute__((__VA_ARGS__)), )

// The header's portable form is a function that the subjects would share.
#ifdef __riscv_xcryptsbox
#define LOOK_UP(Table, Index) cx_sboxa_w(Table, Index, 0, 0, 1)
#else
#define LOOK_UP(Table, Index) Table[Index]
#endif

#if __riscv_xlen == 32
#define OTHER_ARCH "arch=rv32imac_zbb"
#else
#define OTHER_ARCH "arch=rv64gc_zbb"
#endif

#endif // FUZZ_SECRETS_H
