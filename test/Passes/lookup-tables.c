// Where a table lives, and what its entries are.

// DEFINE: %{expect} = FileCheck %s --implicit-check-not=cx.sbox
// RUN: %compile | %{expect} --check-prefixes=CHECK,RV64
// RUN: %compile %rv32 | %{expect}

#include "Inputs/common.h"

#define TWO(t, x) ((t)[BYTE(x, 1)] + (t)[BYTE(x, 2)])

static const u32 Static[256] = {E256(1)};
static const u32 Rows[2][256] = {{E256(2)}, {E256(3)}};
static const u32 Long[512] = {E256(4), E256(5)};
extern const u32 Extern[256], Unsized[];
u32 Filled[256];

struct context {
  u32 keys[18], s[2][256];
  const u32 *pointer;
};

// CHECK-LABEL: static_constant:
// CHECK-COUNT-2: cx.sbox {{.*}}, 0{{$}}
u32 static_constant(u32 x) { return TWO(Static, x); }

// CHECK-LABEL: two_dimensional:
// CHECK-COUNT-2: cx.sbox {{.*}}, 0{{$}}
u32 two_dimensional(u32 x) { return Rows[0][BYTE(x, 1)] + Rows[1][BYTE(x, 2)]; }

// CHECK-LABEL: row_chosen_at_run_time:
// CHECK-COUNT-2: cx.sbox
u32 row_chosen_at_run_time(u32 x, long row) { return TWO(Rows[row], x); }

// CHECK-LABEL: row_added_to_the_index:
// CHECK-COUNT-2: cx.sbox {{.*}}, 0{{$}}
u32 row_added_to_the_index(u32 x) {
  return Long[BYTE(x, 1)] + Long[256 + BYTE(x, 2)];
}

// CHECK-LABEL: nine_bits:
// CHECK: cx.sbox {{.*}}
u32 nine_bits(u32 x) { return Long[x >> 8 & 511]; }

// CHECK-LABEL: nine_bits_of_halves:
// CHECK: cx.sboxa.h
u32 nine_bits_of_halves(const u16 *t, u32 x) { return t[x >> 8 & 511]; }

// CHECK-LABEL: twelve_bits:
u32 twelve_bits(const u32 *t, u32 x) { return t[x >> 8 & 4095]; }

// CHECK-LABEL: defined_elsewhere:
// CHECK-COUNT-4: cx.sboxa.w
u32 defined_elsewhere(u32 x) { return TWO(Extern, x) + TWO(Unsized, x); }

// CHECK-LABEL: filled_at_run_time:
// CHECK-COUNT-2: cx.sbox {{.*}}, 1{{$}}
u32 filled_at_run_time(u32 x) { return TWO(Filled, x); }

// CHECK-LABEL: in_a_context:
// CHECK-COUNT-4: cx.sboxa.w {{.*}}, 1{{$}}
u32 in_a_context(const struct context *c, u32 x) {
  return TWO(c->s[0], x) + TWO(c->s[1], x);
}

// CHECK-LABEL: behind_a_pointer:
// CHECK-COUNT-2: cx.sboxa.w {{.*}}, 1{{$}}
u32 behind_a_pointer(const struct context *c, u32 x) {
  return TWO(c->pointer, x);
}

// CHECK-LABEL: on_the_stack:
// CHECK-COUNT-2: cx.sbox{{.*}}, 1{{$}}
u32 on_the_stack(void fill(u32 *), u32 x) {
  u32 t[256];
  fill(t);
  return TWO(t, x);
}

// CHECK-LABEL: written_between_reads:
// CHECK: cx.sboxa.w {{.*}}, 1, 1{{$}}
// CHECK: sw
// CHECK: cx.sboxa.w {{.*}}, 2, 1{{$}}
u32 written_between_reads(u32 *t, u32 x) {
  t[7] = t[BYTE(x, 1)];
  return t[BYTE(x, 2)];
}

// CHECK-LABEL: volatile_table:
u32 volatile_table(const volatile u32 *t, u32 x) { return TWO(t, x); }

// CHECK-LABEL: bytes:
// CHECK-COUNT-2: cx.sboxa.b
u32 bytes(const u8 *t, u32 x) { return TWO(t, x); }

// CHECK-LABEL: halves:
// CHECK-COUNT-2: cx.sboxa.h
u32 halves(const u16 *t, u32 x) { return TWO(t, x); }

// CHECK-LABEL: doubles:
// RV64-COUNT-2: cx.sboxa.d
u64 doubles(const u64 *t, u32 x) { return TWO(t, x); }

// CHECK-LABEL: masked_entry:
// CHECK: cx.sbox {{.*}}
u32 masked_entry(u32 x) { return Static[BYTE(x, 1)] & 0xff0000; }

// CHECK-LABEL: byte_of_a_known_entry:
// CHECK: cx.sbox {{.*}}
u32 byte_of_a_known_entry(u32 x) {
  return ((const u8 *)Static)[4 * BYTE(x, 1) + 1];
}

// The last entry may end after the byte that is read.
// CHECK-LABEL: byte_of_an_unknown_entry:
u32 byte_of_an_unknown_entry(const u8 *t, u32 x) {
  return t[4 * BYTE(x, 1) + 1];
}

// CHECK-LABEL: entry_read_bytewise:
// CHECK: cx.sboxa.w
u32 entry_read_bytewise(const u8 *t, u32 x) {
  const u8 *p = t + (x >> 6 & 1020);
  return p[0] | p[1] << 8 | p[2] << 16 | (u32)p[3] << 24;
}

// CHECK-LABEL: twelve_bytes_apart:
u32 twelve_bytes_apart(const u32 (*t)[3], u32 x) { return t[BYTE(x, 1)][0]; }
