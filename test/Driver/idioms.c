// -fcrypto-idioms selects what -march has, and adds nothing to it.

// DEFINE: %{cc} = clang -Werror -O2 -march=rv64gc_zbkc %s
// DEFINE: %{expect} = FileCheck %s --implicit-check-not=xcrypt \
// DEFINE:   --implicit-check-not=zbkb --implicit-check-not='{{clmul[[:space:]]}}'

// RUN: %{cc} -S -o - -fcrypto-idioms | %{expect} --check-prefixes=CHECK,ON,ATTR
// RUN: %{cc} -S -o - -fcrypto-idioms -march=rv64gc \
// RUN:   | %{expect} --check-prefixes=CHECK,ATTR
// RUN: %{cc} -S -o - -fcrypto-idioms --target=riscv32-unknown-elf \
// RUN:   -march=rv32imc_zbkc | %{expect} --check-prefixes=CHECK,ON,ATTR
// RUN: %{cc} -E -dM -o %t.plain && %{cc} -E -dM -fcrypto-idioms | diff %t.plain -

// The last flag wins, and -mno-crypto-ext undoes only -mcrypto-ext.
// RUN: %{cc} -S -o - | %{expect}
// RUN: %{cc} -S -o - -fcrypto-idioms -fno-crypto-idioms | %{expect}
// RUN: %{cc} -S -o - -fno-crypto-idioms -fcrypto-idioms \
// RUN:   | %{expect} --check-prefixes=CHECK,ON,ATTR
// RUN: %{cc} -S -o - -fcrypto-idioms -mcrypto-ext -mno-crypto-ext \
// RUN:   | %{expect} --check-prefixes=CHECK,ON,ATTR

// It travels with each function, so the link need not repeat it, but may.
// DEFINE: %{link} = clang -Werror -O2 -shared -nostdlib %t.o -o %t.so
// DEFINE: %{selected} = llvm-objdump -d %t.so | grep 'clmul[[:space:]]' | count 3
// RUN: %{cc} -fPIC -c -o %t.o -fcrypto-idioms -flto && %{link} && %{selected}
// RUN: %{link} -fcrypto-idioms && %{selected}
// RUN: %{cc} -fPIC -c -o %t.o -fcrypto-idioms -flto=thin && %{link} && %{selected}

// A build may give its compiler's flags to the assembler too.
// RUN: echo nop | clang -Werror -fcrypto-idioms -c -xassembler - -o %t.o

// RUN: clang --help | FileCheck %s --check-prefix=HELP
// HELP: -fcrypto-idioms {{.*}}that -march has

#define MULTIPLY                                                               \
  unsigned r = 0;                                                              \
  for (int i = 0; i < 32; i++, a <<= 1, b >>= 1)                               \
    r ^= a & -(b & 1);                                                         \
  return r

// CHECK-LABEL: {{^}}plain:
// ON: clmul a0
unsigned plain(unsigned a, unsigned b) { MULTIPLY; }

// CHECK-LABEL: {{^}}added:
// ATTR: clmul a0
__attribute__((target("arch=+zbkc"))) unsigned added(unsigned a, unsigned b) {
  MULTIPLY;
}

#if __riscv_xlen == 64
#define ARCH(EXTENSIONS) __attribute__((target("arch=rv64gc" EXTENSIONS)))
#else
#define ARCH(EXTENSIONS) __attribute__((target("arch=rv32imc" EXTENSIONS)))
#endif

// CHECK-LABEL: {{^}}replaced:
// ATTR: clmul a0
ARCH("_zbkc") unsigned replaced(unsigned a, unsigned b) { MULTIPLY; }

// CHECK-LABEL: {{^}}removed:
ARCH("") unsigned removed(unsigned a, unsigned b) { MULTIPLY; }

// CHECK-LABEL: {{^}}opted_out:
__attribute__((target("no-crypto-idioms"))) unsigned opted_out(unsigned a,
                                                               unsigned b) {
  MULTIPLY;
}
