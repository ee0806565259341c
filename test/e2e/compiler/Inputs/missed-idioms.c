/* Small inputs for the idiom pass: shapes that compilers have been seen to
 * miss, to match wrongly, or to turn into secret-dependent branches.
 *
 * "Stock" counts the instructions, ret excluded, from clang 19.1.7 with
 *   --target=riscv64-linux-gnu -O2 -march=rv64gc_zbkb
 * Each counted "want" needs only rv64gc_zbkb and was run against the C under
 * qemu-riscv64; cx.* may do better. Every function stands for a family:
 * other widths, directions, operand orders and spellings should fare alike. */
#include <stddef.h>
#include <stdint.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;

/* ---- Missed: rotates ---- */

// Halves joined by + (n = 0 is undefined, so they never overlap).
// Stock 4; want 1: rolw.
u32 rol_by_add(u32 v, unsigned n) { return (v << n) + (v >> (32 - n)); }

// Halves joined by ^. Stock 5; want 1: ror.
u64 ror_by_xor(u64 v, unsigned n) { return (v >> n) ^ (v << (64 - n)); }

// Counts n+1 and ~n, which add up to 0 modulo the width.
// Stock 5; want 2: addi, rolw.
u32 rol_one_more(u32 v, unsigned n) {
  return v << ((n + 1) & 31) | v >> (~n & 31);
}

// An OR with a constant makes one half constant and hides the rotate.
// Stock 3; want 2: ori, roriw.
u32 ror_after_or(u32 v) {
  v |= 3;
  return v << 30 | v >> 2;
}

/* ---- Missed: bit and byte permutations ---- */

// Two bits trade places; it is taken for a masked bit reversal.
// Stock 7; want 3: srliw, slliw, or.
u32 swap_end_bits(u32 v) { return v >> 31 | v << 31; }

// Bytes 1 and 3 trade places: a byte reversal followed by a rotate.
// Stock 9; want 3: rev8, srli, roriw.
u32 reverse_and_rotate(u32 v) {
  return (v & 0x00ff00ff) | (v >> 16 & 0xff00) | (v & 0xff00) << 16;
}

// Two byte reversals that the choice of bytes loaded and stored can absorb.
// Stock 12; want 7: 2 lbu, packh, add, srli, 2 sb.
void add_be16(u8 *b, u16 k) {
  union {
    u16 h;
    u8 c[2];
  } w = {.c = {b[0], b[1]}};
  w.h = __builtin_bswap16(__builtin_bswap16(w.h) + k);
  b[0] = w.c[0];
  b[1] = w.c[1];
}

/* ---- Missed: loads and table indices ---- */

// Little-endian word of unknown alignment.
// Stock 9; want 7: 4 lbu, 2 packh, packw.
u32 load_le32(const u8 *b) {
  u32 w = 0;
  for (int i = 3; i >= 0; i--)
    w = w << 8 | b[i];
  return w;
}

// Big-endian word of unknown alignment. Stock 9; want 7: as load_le32.
u32 load_be32(const u8 *b) {
  u32 w = 0;
  for (int i = 0; i < 4; i++)
    w = w << 8 | b[i];
  return w;
}

// Adjacent words joined in the opposite order, 8-byte alignment known.
// Stock 3; want 2: ld, rori.
struct halves {
  _Alignas(8) u32 left;
  u32 right;
};
u64 join_halves(const struct halves *s) {
  return (u64)s->left << 32 | s->right;
}

// Index mask too wide for andi; the scaling fits into the masking shifts.
// Stock 5; want 4: slli, srli, add, lw.
u32 wide_index(const u32 *t, u32 v) { return t[v & 0xfff]; }

// Byte-wise xor of blocks that are known to be aligned and disjoint.
// Stock 64; want 8: 4 ld, 2 xor, 2 sd.
void xor_block(u64 *restrict d, const u64 *restrict s) {
  u8 *a = __builtin_assume_aligned(d, 8);
  const u8 *b = __builtin_assume_aligned(s, 8);
  for (int i = 0; i < 16; i++)
    a[i] ^= b[i];
}

/* ---- Already right: must not get longer ---- */

// Left rotate by a negated count. Stock 1; want the same: ror.
u64 rol_negated(u64 v, u64 n) {
  n = 64 - n;
  return v << (n & 63) | v >> (-n & 63);
}

// Rotate of a masked value. Stock 2; want the same: andi, roriw.
u32 ror_after_and(u32 v) {
  v &= 0x3c3;
  return v >> 4 | v << 28;
}

// Rotate of a product; the left shift tends to merge into the multiplier.
// Stock 3; want the same: li, mul, roriw.
u32 rol_after_mul(u32 v) {
  v *= 0x2f1;
  return v << 5 | v >> 27;
}

// Byte reversal in three exchanges, the first a rotate.
// Stock 1; want the same: rev8.
u64 reverse_in_steps(u64 v) {
  v = v >> 32 | v << 32;
  v = (v >> 16 & 0x0000ffff0000ffff) | (v & 0x0000ffff0000ffff) << 16;
  return (v >> 8 & 0x00ff00ff00ff00ff) | (v & 0x00ff00ff00ff00ff) << 8;
}

/* ---- Near misses: must not match (stock is correct on all of them) ---- */

// A rotate but for a mask on one half. Stock 3; want the mask kept:
// partial_rotate(~0ull) is 0xfffffffffffffe13.
u64 partial_rotate(u64 v) { return (v | 2) << 9 | (v >> 55 & 0x13); }

// With both counts masked n = 0 is defined and gives v ^ v.
// Stock 4; want no bare rotate: the result for n = 0 is 0.
u32 xor_masked_counts(u32 v, unsigned n) {
  return v << (n & 31) ^ v >> (-n & 31);
}

// Bits 16..23 of v reach the result. Stock 4; want no 16-bit byte swap:
// not_a_byte_swap(0x120000) is 0x1200.
u16 not_a_byte_swap(u32 v) { return (u16)(v << 8 | v >> 8); }

// out may point into b. Stock 11; want b[0] and b[1] read before the store,
// b[2] and b[3] after it.
u32 store_between_loads(const u8 *b, u8 *out) {
  u32 w = b[0] | b[1] << 8;
  *out = 0x5a;
  return w | b[2] << 16 | (u32)b[3] << 24;
}

// packw sign-extends, so it cannot come last here. Stock 10; want the upper
// half zero, in 8: 4 lbu, 2 packh, slli, or.
u64 le32_zero_extended(const u8 *b) {
  return (u64)b[3] << 24 | (u64)b[2] << 16 | (u64)b[1] << 8 | b[0];
}

// A constant offset with bit 31 set. Stock 6; want the offset to stay
// positive if the loads are merged or rebased.
u32 far_table(const u8 *t) { return t[0x90000000u] | t[0x90000001u] << 8; }

/* ---- Constant time: the flag adds no branch on a secret ---- */

// One secret bit widened to a mask. Stock 3, no branch; want no branch.
u32 ct_bit_to_value(u32 secret, u32 v) { return (0u - (secret >> 5 & 1)) & v; }

// A mask picks one of two values.
// Stock 3, with a branch on the secret; want no more branches than stock.
u64 ct_pick(u64 secret, u64 yes, u64 no) {
  u64 m = 0 - (u64)(secret != 0);
  return no ^ ((yes ^ no) & m);
}

// Every entry is read so as to hide the index. Stock 23, no branch; want no
// branch, and no lookup at a secret address either.
u64 ct_scan(const u64 t[4], u64 secret) {
  u64 r = 0;
  for (u64 i = 0; i < 4; i++) {
    u64 d = (secret & 3) ^ i;
    r |= t[i] & (((d | -d) >> 63) - 1);
  }
  return r;
}

// A loop-invariant secret mask. Stock 13, branching on len only, but at -O3
// the secret bit skips the loop; want no more branches than stock.
void ct_masked_xor(u64 *restrict d, const u64 *restrict s, size_t len,
                   u64 secret) {
  u64 m = 0 - (secret & 1);
  for (size_t i = 0; i < len; i++)
    d[i] ^= s[i] & m;
}

// IDEA's multiply modulo 65537 (0 stands for 65536), written with masks.
// Stock 13, with a branch on the product being 0; want cx.mulmod, no branch.
u16 ct_idea_mul(u16 a, u16 b) {
  u32 p = (u32)a * b, lo = p & 0xffff, hi = p >> 16;
  u32 zero = 0u - (p == 0);
  return (u16)(((lo - hi + (lo < hi)) & ~zero) | ((1u - a - b) & zero));
}
