// What goes on chip depends on neither the keys' source nor the tables' shape.

// RUN: %compile -mcrypto-ext -mtune=cx-1w -mno-scalar-strict-align -fno-unroll-loops \
// RUN:   | FileCheck %s

#include "Inputs/common.h"

static const u32 T[1024] = {E256(0), E256(256), E256(512), E256(768)};

#define COLUMN(a, b, c, d)                                                     \
  (T[BYTE(a, 0)] ^ T[256 + BYTE(b, 1)] ^ T[512 + BYTE(c, 2)] ^                 \
   T[768 + BYTE(d, 3)])
#define CIPHER(name, key)                                                      \
  u32 name(u32 a, u32 b, u32 c, u32 d, u32 rounds, const u32 *keys) {          \
    for (u32 r = 0; r < rounds; r++) {                                         \
      u32 k = (key), e = COLUMN(a, b, c, d) ^ k, f = COLUMN(b, c, d, a) ^ k,   \
          g = COLUMN(c, d, a, b) ^ k;                                          \
      d = COLUMN(d, a, b, c) ^ k, a = e, b = f, c = g;                         \
    }                                                                          \
    return a + 3 * b + 5 * c + 7 * d;                                          \
  }

// CHECK-LABEL: {{^}}counted_keys:
// CHECK-COUNT-4: cx.ptlux
// CHECK-NOT: cx.ptlu
// CHECK: .Lfunc_end
CIPHER(counted_keys, r)

// CHECK-LABEL: {{^}}shared_keys:
// CHECK-COUNT-4: cx.ptlux
// CHECK-NOT: cx.ptlu
// CHECK: .Lfunc_end
CIPHER(shared_keys, keys[r])

#define BOXES(row, x)                                                          \
  (T[(row) + ((x) & 63)] ^ T[(row) + 64 + ((x) >> 8 & 63)] ^                   \
   T[(row) + 128 + ((x) >> 16 & 63)] ^ T[(row) + 192 + ((x) >> 24 & 63)])
#define F(x, k) (BOXES(0, (x) ^ (k)[0]) ^ BOXES(256, ROL(x, 28) ^ (k)[1]))

// The number of a row is no part of an index, so nothing is masked for it.
// CHECK-LABEL: {{^}}flat_feistel:
// CHECK: Inner Loop Header
// CHECK-NOT: {{and[[:space:]]}}
// CHECK-COUNT-2: cx.ptlux
// CHECK-NOT: {{and[[:space:]]}}
// CHECK: bne
u32 flat_feistel(u32 l, u32 r, const u32 *k) {
  for (int n = 0; n < 32; n += 4) {
    l ^= F(r, k + n);
    r ^= F(l, k + n + 2);
  }
  return l + r;
}

static const u8 box[256] = {E256(7)};

// The low byte is stored from the whole word, and not from a part of it.
// RUN: %compile -emit-llvm | opt -passes=xcrypt-normalize -S | FileCheck %s --check-prefix=LOW
// LOW-LABEL: @low_byte(
// LOW: store i32 [[WORD:%[0-9]+]]
// LOW: trunc i32 [[WORD]] to i8
void low_byte(u32 *restrict word, u8 *restrict byte, u32 x, u32 key) {
  *word = key ^ box[BYTE(x, 0)] ^ box[BYTE(x, 1)] << 8 ^ box[BYTE(x, 2)] << 16;
  *byte = *word;
}

// Here the other entries reach the low byte.
// LOW-LABEL: @other_byte(
// LOW: store i32 [[WORD:%[0-9]+]]
// LOW-NOT: trunc i32 [[WORD]] to i8
// LOW: ret
void other_byte(u32 *restrict word, u8 *restrict byte, u32 x, u32 key) {
  u32 part = key ^ box[BYTE(x, 0)];
  *word = part ^ box[BYTE(x, 1)] << 7;
  *byte = part;
}
