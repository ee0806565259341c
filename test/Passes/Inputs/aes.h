// Rounds of AES on four words, and on bytes in place.
#include "boxes.h"

#define STEP static inline __attribute__((always_inline, unused))

constexpr u8 twice(u8 x) { return x << 1 ^ (x >> 7) * 0x1b; }

static constexpr Table<u8> box(aes);
static constexpr Table<u32> columns([](u8 x) {
  u32 s = box.entries[x];
  return twice(s) | s << 8 | s << 16 | (twice(s) ^ s) << 24;
});

struct Words {
  u32 a, b, c, d;
};

STEP u32 column(u32 a, u32 b, u32 c, u32 d) {
  return columns[a] ^ rol(columns[b >> 8], 8) ^ rol(columns[c >> 16], 16) ^
         rol(columns[d >> 24], 24);
}

STEP Words on_words(const Words &s, const u32 *key) {
  return {
      column(s.a, s.b, s.c, s.d) ^ key[0], column(s.b, s.c, s.d, s.a) ^ key[1],
      column(s.c, s.d, s.a, s.b) ^ key[2], column(s.d, s.a, s.b, s.c) ^ key[3]};
}

STEP void substitute_and_shift(u8 *s) {
  u8 t[16];
  for (int i = 0; i < 16; i++)
    t[i] = box[s[i * 5 % 16]];
  for (int i = 0; i < 16; i++)
    s[i] = t[i];
}

STEP void mix(u8 *s) {
  for (int i = 0; i < 16; i += 4) {
    u8 a = s[i], b = s[i + 1], c = s[i + 2], d = s[i + 3], all = a ^ b ^ c ^ d;
    s[i] ^= all ^ twice(a ^ b);
    s[i + 1] ^= all ^ twice(b ^ c);
    s[i + 2] ^= all ^ twice(c ^ d);
    s[i + 3] ^= all ^ twice(d ^ a);
  }
}

STEP void add_key(u8 *s, const u8 *key) {
  for (int i = 0; i < 16; i++)
    s[i] ^= key[i];
}

STEP void in_place(u8 *s, const u8 *key, int rounds = 1) {
  for (int i = 0; i < rounds; i++, key += 16) {
    substitute_and_shift(s);
    mix(s);
    add_key(s, key);
  }
}
