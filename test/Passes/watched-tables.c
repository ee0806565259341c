// With the watch, tables that are made at run time stay on chip between calls.

// DEFINE: %{cc} = %compile -mtune=cx-1w -fno-unroll-loops -mno-scalar-strict-align
// RUN: %{cc} -mcrypto-ext | FileCheck %s --check-prefixes=CHECK,RV64
// RUN: %{cc} -mcrypto-ext %rv32 | FileCheck %s
// RUN: %{cc} -mcrypto-ext -S -emit-llvm -o - \
// RUN:   | %opt -passes=xcrypt-idioms -S | FileCheck %s --check-prefix=IR
// IR-NOT: stand.in

// RUN: %{cc} -mcrypto-ext -Os | FileCheck %s --check-prefix=NONE
// RUN: %{cc} -mcrypto-ext=burke,ptlux | FileCheck %s --check-prefix=NONE
// RUN: %{cc} -mcrypto-ext -mcrypto-ext-constant-time -w \
// RUN:   | FileCheck %s --check-prefix=NONE
// NONE-NOT: cx.ptl{{watch|pin}}

#include "Inputs/keyed.h"

#define COLUMN(at, a, b, c, d)                                                 \
  (at(0, BYTE(a, 0)) ^ at(1, BYTE(b, 1)) ^ at(2, BYTE(c, 2)) ^                 \
   at(3, BYTE(d, 3)))

#define ROUNDS(at)                                                             \
  u32 a = s[0], b = s[1], c = s[2], d = s[3];                                  \
  for (int r = 0; r < 40; r += 4) {                                            \
    u32 e = COLUMN(at, a, b, c, d) ^ k[r];                                     \
    u32 f = COLUMN(at, b, c, d, a) ^ k[r + 1];                                 \
    u32 g = COLUMN(at, c, d, a, b) ^ k[r + 2];                                 \
    d = COLUMN(at, d, a, b, c) ^ k[r + 3];                                     \
    a = e, b = f, c = g;                                                       \
  }                                                                            \
  s[0] = a, s[1] = b, s[2] = c, s[3] = d

#define PLAIN(n, i) t[n][i]

// The output may overlap the tables, but comes after the last lookup.
// CHECK-LABEL: {{^}}bare_pointer:
// CHECK: cx.ptlpin
// RV64-COUNT-4: cx.ptlux
// RV64-NOT: cx.ptlux
// CHECK: cx.ptlunpin
// CHECK: cx.ptlwatch
// CHECK-NOT: cx.ptlwatch
// CHECK: cx.ptlld
// CHECK: cx.ptltag
// CHECK: cx.ptlpin
// CHECK-LABEL: .size bare_pointer,
void bare_pointer(u32 *s, const u32 *k, const u32 (*t)[256]) { ROUNDS(PLAIN); }

// RV64-LABEL: {{^}}loaded_pointer:
// RV64-COUNT-4: cx.ptlux
// RV64-NOT: cx.ptlux
// RV64-LABEL: .size loaded_pointer,
void loaded_pointer(u32 *s, const u32 *k, const u32 (**tables)[256]) {
  const u32(*t)[256] = *tables;
  ROUNDS(PLAIN);
}

// The fill makes the other tables from the one.
// RV64-LABEL: {{^}}one_table:
// RV64-COUNT-4: cx.ptlux
// RV64-NOT: cx.ptlux
// RV64-LABEL: .size one_table,
#define ROTATED(n, i) ROL(t[i], 8 * (n))
void one_table(u32 *s, const u32 *k, const u32 *t) { ROUNDS(ROTATED); }

// A fill only moves bytes, so these rounds are covered one sum at a time.
// CHECK-LABEL: {{^}}turned_by_bits:
// CHECK-NOT: turned_by_bits.memory
// CHECK-LABEL: .size turned_by_bits,
#define TURNED(n, i) ROL(t[n][i], (n) == 3)
void turned_by_bits(u32 *s, const u32 *k, const u32 (*t)[256]) {
  ROUNDS(TURNED);
}

// No entry of a stand-in has this value, but a real one may.
// CHECK-LABEL: {{^}}compared:
// CHECK: 1234
// CHECK-NOT: compared.memory
// CHECK-LABEL: .size compared,
#define COMPARED(n, i) (t[n][i] ^ (t[n][i] == 1234))
void compared(u32 *s, const u32 *k, const u32 (*t)[256]) { ROUNDS(COMPARED); }

extern u32 A[256], B[256], C[256], D[256];

// Each has a range, and the tag stands for the module.
// CHECK-LABEL: {{^}}globals:
// CHECK: xcrypt.module
// CHECK-COUNT-4: cx.ptlwatch
// CHECK-LABEL: .size globals,
#define GLOBAL(n, i) ((n) == 0 ? A : (n) == 1 ? B : (n) == 2 ? C : D)[i]
void globals(u32 *s, const u32 *k) { ROUNDS(GLOBAL); }

// CHECK-LABEL: {{^}}with_additions:
// CHECK: cx.ptlpin
// CHECK: cx.ptlux
// CHECK: cx.ptlunpin
// CHECK-LABEL: .size with_additions,
u32 with_additions(const struct key *k, u32 x) {
  for (int r = 0; r < 16; r++)
    x = F(k->s, x) + k->p[r];
  return x;
}

// What is left would be stale, never the same twice, or no plain memory.
// CHECK-LABEL: {{^}}store_between:
// CHECK-NOT: cx.ptl
// CHECK-LABEL: .size is_volatile,
u32 store_between(const struct key *k, u32 x, u8 *trace) {
  for (int r = 0; r < 16; r++)
    x = F(k->s, x) + r, trace[x & 15] = x;
  return x;
}

void make_key(struct key *k);
u32 local(u32 x) {
  struct key k;
  make_key(&k);
  for (int r = 0; r < 16; r++)
    x = F(k.s, x) + r;
  return x;
}

u32 is_volatile(const volatile struct key *k, u32 x) {
  for (int r = 0; r < 16; r++)
    x = F(k->s, x) + r;
  return x;
}

// A fill shows a table's address. Each lookup shows a row's, but not an offset.
// CHECK-LABEL: {{^}}secret_offset:
// CHECK-NOT: cx.ptl
// CHECK-LABEL: .size unread_row,
// CHECK-LABEL: {{^}}secret_row
// CHECK: cx.ptlwatch
#define OVER_WORDS                                                             \
  for (long i = 0; i < n; i++)                                                 \
  x ^= in[i], x = t[x & 255] ^ t[x >> 8 & 255] ^ t[x >> 16 & 255] ^ t[x >> 24]
u32 secret_offset(const u32 *all, const u8 *key, const u32 *in, long n, u32 x) {
  const u32 *t = all + key[0];
  OVER_WORDS;
  return x;
}

u32 unread_row(const u32 *all, const u8 *key, const u32 *in, long n, u32 x) {
  const u32 *t = all + 256 * key[0];
  for (long i = 0; i < n; i++)
    if (__builtin_expect(in[i], 1))
      x = t[x & 255] ^ t[x >> 8 & 255] ^ t[x >> 16 & 255] ^ t[x >> 24];
  return x;
}

u32 secret_row(const u32 *all, const u8 *key, const u32 *in, long n, u32 x) {
  const u32 *t = all + 256 * key[0];
  OVER_WORDS;
  return x;
}

// Every lookup in a column shows which it is, unless data may also have moved
// it by whole rows.
// RUN: %{cc} -mcrypto-ext -DCOLUMNS -Rpass=xcrypt-on-chip -o /dev/null 2>&1 \
// RUN:   | grep 'remark:.*cx.ptlus' | uniq \
// RUN:   | FileCheck %s --check-prefix=COLUMNS --implicit-check-not=cx.ptlus
#ifdef COLUMNS
#define OVER_BYTES(entry)                                                      \
  for (long i = 0; i < n; i++)                                                 \
  out[i] ^= (entry)
void secret_column(u8 *restrict out, const u8 *in, long n, const u8 t[][256],
                   u32 k) {
  OVER_BYTES(t[in[i]][k]); // COLUMNS: .c:[[#@LINE]]:{{.*}}
}

void beyond_the_row(u8 *restrict out, const u8 *in, long n, const u8 *t,
                    u32 k) {
  OVER_BYTES((t + k % 512)[256 * (long)in[i]]);
}

void byte_column(u8 *restrict out, const u8 *in, long n, const u8 *t, u8 k) {
  OVER_BYTES((t + k)[256 * (long)in[i]]); // COLUMNS: .c:[[#@LINE]]:{{.*}}
}

// The row's size bounds a subscript, which the offset is not.
static u8 entry(const u8 t[][4], u8 x, u32 column) { return t[x][column]; }

void offset_by_the_caller(u8 *restrict out, const u8 *in, long n, const u8 *t,
                          long k) {
  OVER_BYTES(entry((const void *)(t + k), in[i], 0));
}

void offset_in_place(u8 *restrict out, const u8 *in, long n, const u8 t[][4],
                     long k) {
  u32 column = 0;
  t = (const void *)((const u8 *)t + k);
  OVER_BYTES(t[in[i]][column]);
}
#endif

// A round's key is no table, however it is picked.
// RUN: %{cc} -mcrypto-ext=ptlux,watch -DKEYS -Rpass=xcrypt 2>&1 \
// RUN:   | FileCheck %s --check-prefix=KEYS --implicit-check-not='in <argument 4>'
#ifdef KEYS
// KEYS: [[#@LINE+5]]:{{.*}} lookup in A selected as cx.ptlux
void picks_keys(u32 *out, long n, u32 x, const u32 *key) {
  for (long block = 0; block < n; block++) {
    for (int i = 0; i < 32; i++) {
      x += key[i < 24 ? i % 8 : 31 - i];
      x = A[x & 255] ^ B[x >> 8 & 255] ^ C[x >> 16 & 255] ^ D[x >> 24];
    }
    out[block] = x;
  }
}
#endif
