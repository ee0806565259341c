// What the check of the machine code reports.

// DEFINE: %{cc} = %compile -o /dev/null -mcrypto-ext-constant-time -Xclang -verify
// RUN: %{cc} -march=rv64gc_zicbop_zicboz
// RUN: %{cc} -march=rv32imc_zicbop_zicboz_zcmp %rv32 -mabi=ilp32 -Oz
// RUN: %{cc} -march=rv64gc_zicbop_zicboz -O3 -g -fstack-protector-all -fPIC
// RUN: %{cc} -march=rv64gc_zicbop_zicboz -Os
// RUN: %compile -o /dev/null -march=rv64gc_zicbop_zicboz -Werror

#include "Inputs/common.h"
#include <xcrypt.h>

static const u32 T[256] = {E256(1)};
static const u8 Huge[100000] = {1, 2, 3};
u32 Words[256];
void effect(void), take(const void *);
int verdict(void);

u32 bare_pointer(const u32 *t, u32 x) {
  // expected-warning@+1 {{the address of a load depends on 'bare_pointer:x'; the table's size is not known}}
  return t[BYTE(x, 1)];
}

u32 is_volatile(u32 x) {
  // expected-warning@+1 {{it is not a plain load}}
  return ((volatile u32 *)Words)[BYTE(x, 1)];
}

u8 too_large(u32 x) {
  return Huge[x]; // expected-warning {{the address of a load}}
}

u32 builtin(u32 x) {
  // expected-warning@+1 {{the address of a load}}
  return __builtin_riscv_cx_sboxa_w(Words, x, 0, 0, 1);
}

void stores(u32 x, u32 value) {
  // expected-warning@+1 {{the address of a store depends on 'stores:x'}}
  Words[x] = value;
  effect();
  Words[x ^ 1] = value; // The same source draws no second warning.
}

void prefetch(const u8 *lines, u8 k) {
  __builtin_prefetch(lines + 64 * k); // expected-warning {{an address}}
}

u32 quotient(u32 a, u32 b) {
  // expected-warning@+2 {{the time of a division depends on 'quotient:a'}}
  // expected-warning@+1 {{the time of a division depends on 'quotient:b'}}
  return a / b;
}

float square(float x) {
  return x * x; // expected-warning {{the time of}}
}

int equal(const u8 *a, const u8 *b) {
#pragma nounroll
  for (int i = 0; i < 16; i++)
    // expected-warning@+2 {{a branch depends on 'equal:a[]'}}
    // expected-warning@+1 {{a branch depends on 'equal:b[]'}}
    if (a[i] != b[i])
      return 0;
  return 1;
}

// expected-remark@+1 {{assumes that 'compare:n' is public}}
int compare(const u8 *a, u8 *b, unsigned long n) {
  __builtin_memset(b, a[0], n);
  return __builtin_memcmp(a, b, n); // expected-warning {{the time of memcmp}}
}

struct stream {
  u32 used, key[4];
};

// The load that is left is not one that the front end made.
void promoted(struct stream *restrict s, u8 *out) {
#pragma nounroll
  for (int i = 0; i < 100; i++)
    out[s->used *= 5] = 0; // expected-warning {{depends on 'stream.used'}}
}

int read_twice(int *size) {
  if (*size < 8) // expected-warning {{depends on 'read_twice:size[]'}}
    effect();
  else
    return *size;
  return 0;
}

void result(void) {
  if (verdict()) // expected-warning {{a branch depends on 'verdict()'}}
    effect();
}

void last_argument(int a, long long b, int c, int d, int e, int f, int g, int h,
                   const u32 *table, int secret) {
  if (table[0] ^ secret) // expected-warning {{'last_argument:secret'}} \
                         // expected-warning {{'last_argument:table[]'}}
    effect();
}

void spilled(u32 x) {
  __asm__ volatile("" ::
                       : "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "t0",
                         "t1", "t2", "t3", "t4", "t5", "t6", "s0", "s1", "s2",
                         "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11",
                         "ra");
  __asm__ volatile("" : "+r"(x));
  if (x) // expected-warning {{a branch depends on 'spilled:x'}}
    effect();
}

void passes_pointer(u8 x) {
  take(&T[x]); // expected-warning {{a pointer that is passed on}}
}

void stores_pointer(const u32 **out, u8 x) {
  *out = &T[x]; // expected-warning {{a pointer that is stored}}
}

void stores_address(unsigned long *out, const u8 *p, u8 x) {
  *out = (unsigned long)p + x; // expected-warning {{a pointer that is stored}}
}

void stores_distance(long *out, const u8 *p, const u8 *q, u8 x) {
  *out = q - p + x;
}

struct mode {
  union {
    u32 word;
  } key, length;
  int (*run)(void);
};

void unnamed(const struct mode *m) {
  if (m->length.word) // expected-warning {{depends on 'mode.length.word'}}
    effect();
  if (m->run()) // expected-warning {{depends on 'mode.run()'}}
    effect();
}

void dispatch(void (*a)(void), void (*b)(void), u32 x) {
  (x ? a : b)(); // expected-warning {{the target of a call}}
}

u8 variadic(const u8 *p, int a, int b, int c, int d, int e, int n, ...) {
  __builtin_va_list rest;
  __builtin_va_start(rest, n);
  u32 index = __builtin_va_arg(rest, u32);
  return p[index & 31]; // expected-warning {{the address of a load}}
}

void moves_the_stack(u32 x) {
  __asm__ volatile("" ::"r"(__builtin_alloca(x & 48)));
  effect(); // expected-warning {{the address of a callee's frame}}
}

void assembly(void) {
  __asm__("nop"); // expected-warning {{inline assembly cannot be checked}}
}

__attribute__((optnone, noinline)) u32 unoptimised(const u32 *key, u8 x) {
  u32 sum = 0;
  for (int i = 0; i < 4; i++)
    sum += key[i];
  return sum + T[x]; // expected-warning {{nothing is rewritten}}
}

__attribute__((target("no-crypto-idioms"))) u32 opted_out(u8 x) {
  return T[x]; // expected-warning {{nothing is rewritten}}
}

// expected-remark@+1 {{assumes that 'walk:n' is public}}
u32 walk(const u32 *const *rows, u32 n) {
  u32 sum = 0;
  for (u32 i = 0; i < n; i++)
    sum = 3 * sum + rows[i][i];
  return sum;
}

u32 bits(u32 exponent) {
  u32 count = 1;
#pragma nounroll
  for (; exponent; exponent >>= 1) // expected-warning {{'bits:exponent'}}
    count *= 3;
  return count;
}

u32 declared(const u32 *t, u32 index, u32 difference) {
  cx_public(index);
  if (cx_public(difference != 0))
    effect();
  return t[index];
}

void declares_only_the_test(u32 difference) {
  if (cx_public(difference != 0))
    Words[difference] = 0; // expected-warning {{the address of a store}}
}

#pragma clang diagnostic ignored "-Wconstant-time"
void silenced(u32 x) { Words[x] = 0; }
