// Rounds through any S-box of bytes go on chip, behind a check of the tag.

// DEFINE: %{cc} = %compile -mtune=cx-1w -mno-scalar-strict-align -mcrypto-ext=full
// RUN: %{cc} | FileCheck %s --check-prefixes=CHECK,FULL,RV64
// RUN: %{cc} %rv32 | FileCheck %s --check-prefixes=CHECK,FULL
// RUN: %{cc} -mcrypto-ext=pax \
// RUN:   | FileCheck %s --check-prefixes=CHECK,PAX --implicit-check-not=cx.ptlux
// RUN: %{cc} -Rpass=xcrypt-rounds -o /dev/null 2>&1 | FileCheck %s --check-prefix=REMARK

// DEFINE: %{miss} = %{cc} -Rpass=xcrypt-rounds -Rpass-missed=xcrypt-rounds
// DEFINE: %{none} = FileCheck %s --implicit-check-not='round selected' --implicit-check-not=.memory
// RUN: %{miss} -Os 2>&1 | %{none} --check-prefix=OFF --implicit-check-not=cx.ptl
// RUN: %{miss} -mcrypto-ext=burke 2>&1 | %{none} --check-prefix=OFF --implicit-check-not=cx.ptl
// RUN: %{miss} -DCALL 2>&1 | FileCheck %s --check-prefix=CALL
// RUN: %{miss} -DBUILTIN 2>&1 | %{none} --check-prefix=BUILTIN --implicit-check-not=cx.ptlw
// RUN: %{miss} -DBOXES=16 2>&1 | %{none} --check-prefix=MANY
// RUN: %{miss} -DBOXES=2 2>&1 | FileCheck %s --check-prefix=FEW

// REMARK-DAG: round selected as cx.ptlux
// REMARK-DAG: round selected as cx.ptlus
// OFF: {{^}}computed_products:

#include "Inputs/common.h"
#include <xcrypt.h>

// Bytes, and other ones in each run of 256.
#undef E1
#define E1(n) (u8)((n) * 0x9e3779b1u >> 7 ^ (n) * 0x2c1b3c6du >> 19)

static const u8 box[256] = {E256(0)};
void unknown(void);

#define INLINE static inline __attribute__((always_inline))

INLINE u8 twice(u8 x) { return x << 1 ^ (x >> 7) * 0x1d; }

// Byte i goes through S-box i % count.
INLINE void encrypt(u8 *restrict out, const u8 *in, const u8 *key, int rounds,
                    const u8 *boxes, int count) {
  u8 s[16], t[16];
  for (int i = 0; i < 16; i++)
    s[i] = in[i] ^ *key++;
  while (--rounds) {
    for (int i = 0; i < 16; i++)
      t[i] = boxes[i % count * 256 + s[5 * i & 15]];
    for (int i = 0; i < 16; i++)
      s[i] = twice(t[i]) ^ t[(i & 12) + (i + 1) % 4] ^
             t[(i & 12) + (i + 2) % 4] ^ *key++;
  }
  for (int i = 0; i < 16; i++)
    out[i] = boxes[i % count * 256 + s[5 * i & 15]] ^ *key++;
}

#define PARAMETERS u8 *restrict out, const u8 *in, const u8 *key, int rounds

#if defined(CALL)
// The callee may replace the tables, so the check comes after it.
// CALL-LABEL: {{^}}call_before:
// CALL: call unknown
// CALL: call_before.rounds
// CALL-LABEL: {{^}}call_before.rounds:
// CALL: cx.ptlchk
void call_before(PARAMETERS) {
  unknown();
  encrypt(out, in, key, rounds, box, 1);
}
#elif defined(BUILTIN)
// A fill on entry would replace the tables that this reads.
// BUILTIN-LABEL: {{^}}reads_its_own:
// BUILTIN: cx.ptlu
u32 reads_its_own(PARAMETERS) {
  encrypt(out, in, key, rounds, box, 1);
  return cx_ptlu(out[0], 1, 4, 0, 0);
}
#elif defined(BOXES)
static const u8 boxes[16 * 256] = {
    E256(0),    E256(256),  E256(512),  E256(768),  E256(1024), E256(1280),
    E256(1536), E256(1792), E256(2048), E256(2304), E256(2560), E256(2816),
    E256(3072), E256(3328), E256(3584), E256(3840)};

// Sixteen need more tables than there are.
// MANY: {{^}}several_boxes:
// FEW: round selected as cx.ptlux
void several_boxes(PARAMETERS) { encrypt(out, in, key, rounds, boxes, BOXES); }
#else
// CHECK-LABEL: {{^}}computed_products:
// CHECK: cx.ptlchk
// FULL-DAG: cx.ptlux
// PAX-DAG: cx.ptlus
// RV64-DAG: cx.ptlus
// CHECK-DAG: cx.ptlw
// CHECK-DAG: cx.ptltag
// CHECK-DAG: computed_products.memory
// CHECK: .Lfunc_end
void computed_products(PARAMETERS) { encrypt(out, in, key, rounds, box, 1); }

// CHECK-LABEL: {{^}}call_after:
// CHECK: cx.ptlchk
// CHECK-DAG: cx.ptlu
// CHECK-DAG: unknown
// CHECK: .Lfunc_end
void call_after(PARAMETERS) {
  encrypt(out, in, key, rounds, box, 1);
  unknown();
}

// The fallback leaves the tables alone.
// CHECK-LABEL: {{^}}computed_products.memory:
// FULL-NOT: cx.ptl
#endif
