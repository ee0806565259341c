// Selection runs in the code generator, from -O1 up, and so also under LTO.

// DEFINE: %{cc} = clang -mcrypto-ext=burke %s
// RUN: %{cc} -O0 -S -o - | FileCheck %s --check-prefix=NONE
// RUN: %{cc} -O2 -S -o - -mcrypto-ext=none | FileCheck %s --check-prefix=NONE
// RUN: %{cc} -O2 -S -o - -emit-llvm | FileCheck %s --check-prefix=NONE
// RUN: %{cc} -O1 -S -o - | FileCheck %s
// RUN: %{cc} -O2 -S -o - -g | FileCheck %s
// RUN: %{cc} -O3 -S -o - -fPIC | FileCheck %s
// RUN: %{cc} -Os -S -o - | FileCheck %s
// RUN: %{cc} -Oz -S -o - | FileCheck %s

// The options travel in the bitcode, so the link needs no flag.
// DEFINE: %{link} = clang -O2 -shared -nostdlib %t.o -o %t.so && \
// DEFINE:   llvm-objdump -d %t.so
// RUN: %{cc} -O2 -fPIC -flto -c -o %t.o && %{link} | FileCheck %s
// RUN: %{cc} -O2 -fPIC -flto=thin -c -o %t.o && %{link} | FileCheck %s
// RUN: %{cc} -O2 -fPIC -flto -fno-crypto-idioms -c -o %t.o && %{link} \
// RUN:   | FileCheck %s --check-prefix=NONE

// NONE: mix
// NONE-NOT: {{cx\.|llvm\.xcrypt}}

// CHECK: cx.sboxa.w
// CHECK: cx.rolxw
unsigned mix(const unsigned *t, unsigned x) {
  return __builtin_rotateleft32(t[x >> 8 & 255], 7) ^ x;
}
