// Wrong assumption: a table is aligned, to its size or to a word, and its
// entries are four bytes apart. These sit at offsets 4 and 1, or are five bytes
// apart.
#include "trap.h"

#define TAGGED(s, j, i) {i, ENTRY(s, j, i)}

static const _Alignas(1024) struct {
  u32 header, t[4][256];
} shifted = {7, TABLES(1)};

static const _Alignas(1024) struct __attribute__((packed)) {
  u8 header;
  u32 t[4][256];
} odd = {7, TABLES(2)};

static const struct __attribute__((packed)) {
  u8 tag;
  u32 word;
} spaced[4][256] = TABLES_OF(TAGGED, 3);

HOT u32 with_shifted(u32 x, u32 rounds) { return CIPHER(shifted.t, x, rounds); }
HOT u32 with_odd(u32 x, u32 rounds) { return CIPHER(odd.t, x, rounds); }

#undef LOOKUP
#define LOOKUP(t, i) (t)[i].word
HOT u32 with_spaced(u32 x, u32 rounds) { return CIPHER(spaced, x, rounds); }

int main(void) {
  CHECK(errors(with_shifted, 1), 0);
  CHECK(errors(with_odd, 2), 0);
  CHECK(errors(with_spaced, 3), 0);
  return PASS();
}
