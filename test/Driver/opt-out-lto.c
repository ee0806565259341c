// A `flatten` caller in another file does not drop a function's options.

// DEFINE: %{lto} =
// DEFINE: %{callee} =
// DEFINE: %{cc} = clang -O2 -mcrypto-ext=burke %{lto}
// DEFINE: %{run} = %{cc} -c -DCALLEE %{callee} %s -o %t.o \
// DEFINE:   && %{cc} -static -nostdlib -e caller %s %t.o -o %t \
// DEFINE:   && llvm-objdump -d --mattr=+xcrypt %t

// REDEFINE: %{lto} = -flto
// RUN: %{run} | FileCheck %s --check-prefix=INLINED
// REDEFINE: %{callee} = -fno-crypto-idioms
// RUN: %{run} | not grep 'cx[.]'
// REDEFINE: %{lto} = -flto=thin
// RUN: %{run} | not grep 'cx[.]'
// REDEFINE: %{callee} = -mcrypto-ext-constant-time
// RUN: %{run} | FileCheck %s --check-prefix=ON-CHIP

// INLINED-NOT: <callee>:
// INLINED: cx.sbox
// ON-CHIP: <callee>:
// ON-CHIP: cx.ptlu

unsigned callee(unsigned x);

#ifdef CALLEE
static const unsigned T[256] = {1, 2, 3, 5, 8, [255] = 13};
unsigned callee(unsigned x) { return T[x >> 8 & 255]; }
#else
__attribute__((flatten)) unsigned caller(unsigned x) { return callee(x) + 1; }
#endif
