// However an index is spelt, the instruction picks its byte from the word.

// DEFINE: %{expect} = FileCheck %s --implicit-check-not=cx.sbox
// RUN: %compile | %{expect} --check-prefixes=CHECK,RV64
// RUN: %compile %rv32 | %{expect} --check-prefixes=CHECK,RV32

#include "Inputs/common.h"

// CHECK-LABEL: shift_and_mask:
// CHECK-NOT: {{[[:space:]](srl|and)}}
// CHECK-DAG: cx.sboxa.w {{.*}}, 0, 1{{$}}
// CHECK-DAG: cx.sboxa.w {{.*}}, 1, 1{{$}}
// CHECK-DAG: cx.sboxa.w {{.*}}, 2, 1{{$}}
// CHECK-DAG: cx.sboxa.w {{.*}}, 3, 1{{$}}
u32 shift_and_mask(const u32 *t, u32 x) {
  return t[x & 255] + t[(x & 0xff00) >> 8] + t[x << 8 >> 24] + t[x >> 24];
}

// CHECK-LABEL: cast:
// CHECK: cx.sboxa.w {{.*}}, 2, 1{{$}}
u32 cast(const u32 *t, u32 x) { return t[(u8)(x >> 16)]; }

// CHECK-LABEL: signed_cast:
u32 signed_cast(const u32 *t, u32 x) { return t[(signed char)(x >> 16)]; }

// CHECK-LABEL: division:
// CHECK: cx.sboxa.w {{.*}}, 1, 1{{$}}
u32 division(const u32 *t, u32 x) { return t[x / 256 % 256]; }

// CHECK-LABEL: arithmetic_in_bytes:
// CHECK-NOT: and
// CHECK: cx.sboxa.b {{.*}}, 0, 1{{$}}
u8 arithmetic_in_bytes(const u8 *t, u8 a, u8 b) { return t[(u8)(a + b)]; }

// CHECK-LABEL: product_of_bytes:
u8 product_of_bytes(const u8 *t, u8 a, u8 b) { return t[a * b]; }

// CHECK-LABEL: scaled_offset:
// CHECK: cx.sboxa.w {{.*}}, 2, 1{{$}}
u32 scaled_offset(const u8 *t, u32 x) {
  return *(const u32 *)(t + (x >> 14 & 1020));
}

// CHECK-LABEL: union_bytes:
// CHECK: cx.sboxa.w {{.*}}, 2, 1{{$}}
u32 union_bytes(const u32 *t, u32 x) {
  union {
    u32 word;
    u8 bytes[4];
  } u = {x};
  return t[u.bytes[2]];
}

// CHECK-LABEL: swapped_word:
// CHECK-NOT: rev8
// CHECK: cx.sboxa.w {{.*}}, 2, 1{{$}}
u32 swapped_word(const u32 *t, u32 x) {
  return t[BYTE(__builtin_bswap32(x), 1)];
}

// CHECK-LABEL: upper_half:
// RV64: cx.sboxa.w {{.*}}, 6, 1{{$}}
// RV32: cx.sboxa.w {{.*}}, 2, 1{{$}}
u32 upper_half(const u32 *t, u64 x) { return t[BYTE(x, 6)]; }

// CHECK-LABEL: loaded_byte:
// CHECK: cx.sboxa.w {{.*}}, 0, 1{{$}}
u32 loaded_byte(const u32 *t, const u8 *state) { return t[state[3]]; }

// CHECK-LABEL: lookup_of_a_lookup:
// CHECK: cx.sboxa.b {{.*}}, 1, 1{{$}}
// CHECK: cx.sboxa.w {{.*}}, 0, 1{{$}}
u32 lookup_of_a_lookup(const u32 *t, const u8 *s, u32 x) {
  return t[s[BYTE(x, 1)]];
}

// The other 192 entries may not exist, so one mask stays, for all the bytes.
// CHECK-LABEL: six_bits:
// CHECK-DAG: and{{[[:space:]]}}
// CHECK-DAG: cx.sboxa.w {{.*}}, 0, 0, 1{{$}}
// CHECK-DAG: cx.sboxa.w {{.*}}, 0, 1, 1{{$}}
// CHECK-DAG: cx.sboxa.w {{.*}}, 0, 2, 1{{$}}
// CHECK-DAG: cx.sboxa.w {{.*}}, 0, 3, 1{{$}}
// CHECK-NOT: and
u32 six_bits(const u32 *t, u32 x) {
  return t[x >> 2 & 63] + t[x >> 10 & 63] + t[x >> 18 & 63] + t[x >> 26];
}

// CHECK-LABEL: nibbles:
// CHECK-COUNT-8: cx.sboxa.b
u32 nibbles(const u8 *t, u32 x) {
  u32 sum = 0;
  for (int i = 0; i < 32; i += 4)
    sum += t[x >> i & 15];
  return sum;
}

// CHECK-LABEL: mask_with_a_hole:
u32 mask_with_a_hole(const u32 *t, u32 x) { return t[x >> 8 & 0xef]; }

// CHECK-LABEL: walk:
u32 walk(const u32 *t) {
  u32 sum = 0;
  for (int i = 0; i < 200; i++)
    sum = 3 * sum + t[i];
  return sum;
}
