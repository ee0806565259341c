// Wrong assumption: an index made from a shifted word fits in a byte and stays
// in one 256-entry table. These have nine bits, as in MARS, or are sums of two
// bytes.
#include "trap.h"

static const u32 S[512] = {ENTRIES(ENTRY, 1, 0), ENTRIES(ENTRY, 1, 1)};

INLINE u32 masked(u32 x) {
  return S[x & 0x1ff] ^ S[x >> 8 & 0x1ff] ^ S[x >> 16 & 0x1ff] ^ S[x >> 23];
}
MIXER(u32, masked, 128)

INLINE u32 summed(u32 x) {
  return S[BYTE(x, 0) + BYTE(x, 1)] ^ S[BYTE(x, 1) + 1] ^ S[BYTE(x, 2) + 256] ^
         S[BYTE(x, 3) * 2];
}
MIXER(u32, summed, 128)

REF u32 at(u64 i) { return ref_entry(1, i / 256, i % 256); }

REF u64 ref_masked(u64 x) {
  return at(x % 512) ^ at(shr(x, 8) % 512) ^ at(shr(x, 16) % 512) ^
         at(shr(x, 23));
}
REF u64 ref_summed(u64 x) {
  u64 b1 = shr(x, 8) % 256, b2 = shr(x, 16) % 256;
  return at(x % 256 + b1) ^ at(b1 + 1) ^ at(b2 + 256) ^ at(shr(x, 24) * 2);
}

int main(void) {
  CHECK_MIXER(masked);
  CHECK_MIXER(summed);
  return PASS();
}
