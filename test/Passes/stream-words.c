// RUN: clang -O2 -mcrypto-ext=pax -mtune=cx-1w -mno-scalar-strict-align -S %s \
// RUN:   -o - | FileCheck %s

typedef unsigned char u8;
typedef struct {
  u8 s[256];
  u8 i, j;
} Stream;

#define STEP(from, to)                                                         \
  {                                                                            \
    i = (i + 1) & 255;                                                         \
    u8 a = c->s[i];                                                            \
    j = (j + a) & 255;                                                         \
    u8 b = c->s[j];                                                            \
    c->s[i] = b, c->s[j] = a;                                                  \
    out[to] = in[from] ^ c->s[(a + b) & 255];                                  \
  }

#define CRYPT(name, steps)                                                     \
  void name(Stream *c, const u8 *in, u8 *out, unsigned long words) {           \
    unsigned long i = c->i, j = c->j;                                          \
    for (; words; words--, in += 4, out += 4) {                                \
      steps                                                                    \
    }                                                                          \
    c->i = i, c->j = j;                                                        \
  }

// CHECK-LABEL: {{^}}in_order.long:
// CHECK: cx.ptlu
// CHECK: packw
// CHECK: sw
CRYPT(in_order, STEP(0, 0) STEP(1, 1) STEP(2, 2) STEP(3, 3))

// CHECK-LABEL: {{^}}two_bytes_cross.long:
// CHECK-NOT: pack
// CHECK: .size two_bytes_cross.long
CRYPT(two_bytes_cross, STEP(0, 0) STEP(1, 2) STEP(2, 1) STEP(3, 3))
