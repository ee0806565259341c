// The S-boxes of AES and SM4, computed by the compiler.
#include "common.h"

constexpr u8 times(unsigned a, unsigned b, unsigned polynomial = 0x11b) {
  u8 product = 0;
  for (; b; b >>= 1, a = a << 1 ^ (a >> 7) * polynomial)
    product ^= (b & 1) * a;
  return product;
}

constexpr u8 reciprocal(u8 x, unsigned polynomial) {
  u8 power = 1;
  for (int i = 0; i < 7; i++) {
    x = times(x, x, polynomial);
    power = times(power, x, polynomial);
  }
  return power;
}

// The xor of the rotates of x that `counts` has a bit for.
constexpr u8 circulant(u8 x, u8 counts) { return times(x, counts, 0x101); }

constexpr u8 aes(u8 x) { return circulant(reciprocal(x, 0x11b), 0x1f) ^ 0x63; }

constexpr u8 sm4(u8 x) {
  return circulant(reciprocal(circulant(x, 0xcb) ^ 0xd3, 0x1f5), 0xcb) ^ 0xd3;
}

template <typename Entry> struct Table {
  Entry entries[256];

  template <typename Fn> constexpr explicit Table(Fn entry) : entries() {
    for (int x = 0; x < 256; x++)
      entries[x] = entry(x);
  }
  Entry operator[](u8 x) const { return entries[x]; }
};

inline u32 rol(u32 x, int n) { return x << n | x >> (-n & 31); }
