// Words are big-endian. One table per S-box holds its entry in the three bytes
// that the P-function sends it to.

#include "camellia/camellia.h"
#include "camellia_tables.h"
#include "common/cbc.h"

/// Xors the half `to` with the F-function of the half `from`.
static inline void feistel(uint32_t to[2], const uint32_t from[2],
                           const uint32_t key[2]) {
  const uint32_t (*sp)[256] = camellia_sp;
  uint32_t l = from[0] ^ key[0], r = from[1] ^ key[1];
  l = sp[0][BYTE(l, 3)] ^ sp[1][BYTE(l, 2)] ^ sp[2][BYTE(l, 1)] ^
      sp[3][BYTE(l, 0)];
  r = sp[1][BYTE(r, 3)] ^ sp[2][BYTE(r, 2)] ^ sp[3][BYTE(r, 1)] ^
      sp[0][BYTE(r, 0)];
  to[0] ^= l ^ r;
  to[1] ^= l ^ r ^ rotr32(l, 8);
}

enum { KL, KR, KA, KB };

/// Each subkey is the top 64 bits of one of those keys, rotated left. So a
/// rotation by 64 more gives the lower half.
typedef struct {
  uint8_t key, rotation;
} subkey;

static const subkey short_schedule[26] = {
    {KL, 0},   {KL, 64},  {KA, 0},   {KA, 64},  {KL, 15},  {KL, 79},  {KA, 15},
    {KA, 79},  {KA, 30},  {KA, 94},  {KL, 45},  {KL, 109}, {KA, 45},  {KL, 124},
    {KA, 60},  {KA, 124}, {KL, 77},  {KL, 141}, {KL, 94},  {KL, 158}, {KA, 94},
    {KA, 158}, {KL, 111}, {KL, 175}, {KA, 111}, {KA, 175}};

static const subkey long_schedule[34] = {
    {KL, 0},   {KL, 64},  {KB, 0},   {KB, 64},  {KR, 15},  {KR, 79},  {KA, 15},
    {KA, 79},  {KR, 30},  {KR, 94},  {KB, 30},  {KB, 94},  {KL, 45},  {KL, 109},
    {KA, 45},  {KA, 109}, {KL, 60},  {KL, 124}, {KR, 60},  {KR, 124}, {KB, 60},
    {KB, 124}, {KL, 77},  {KL, 141}, {KA, 77},  {KA, 141}, {KR, 94},  {KR, 158},
    {KA, 94},  {KA, 158}, {KL, 111}, {KL, 175}, {KB, 111}, {KB, 175}};

/// Two rounds on the xor of two keys, with a pair of the constants as subkeys.
static void derive(uint32_t to[4], const uint32_t a[4], const uint32_t b[4],
                   int pair) {
  for (int i = 0; i < 4; i++)
    to[i] = a[i] ^ b[i];
  feistel(to + 2, to, camellia_sigma + 4 * pair);
  feistel(to, to + 2, camellia_sigma + 4 * pair + 2);
}

int camellia_setkey(camellia_ctx *ctx, const uint8_t *key, size_t key_size) {
  if (key_size != 16 && key_size != 24 && key_size != 32)
    return -1;
  uint32_t k[4][4] = {{0}};
  for (size_t i = 0; i < key_size / 4; i++)
    k[i / 4][i % 4] = load32_be(key + 4 * i);
  if (key_size == 24)
    k[KR][2] = ~k[KR][0], k[KR][3] = ~k[KR][1];
  derive(k[KA], k[KL], k[KR], 0);
  derive(k[KA], k[KA], k[KL], 1);
  derive(k[KB], k[KA], k[KR], 2);

  ctx->groups = key_size == 16 ? 3 : 4;
  const subkey *schedule = key_size == 16 ? short_schedule : long_schedule;
  int count = 8 * ctx->groups + 2;
  for (int i = 0; i < count; i++) {
    // Decryption reverses the subkeys, but keeps each whitening pair in order.
    int mirror = (count - 1 - i) ^ (i < 2 || i >= count - 2);
    for (int half = 0; half < 2; half++) {
      uint32_t word =
          word_at(k[schedule[i].key], schedule[i].rotation + 32 * half);
      ctx->encrypt_keys[2 * i + half] = word;
      ctx->decrypt_keys[2 * mirror + half] = word;
    }
  }
  return 0;
}

static inline void transform(const uint32_t *k, int groups, uint32_t x[4]) {
  uint32_t l[2] = {x[0] ^ k[0], x[1] ^ k[1]}, r[2] = {x[2] ^ k[2], x[3] ^ k[3]};
  for (k += 4;; k += 16) {
    feistel(r, l, k);
    feistel(l, r, k + 2);
    feistel(r, l, k + 4);
    feistel(l, r, k + 6);
    feistel(r, l, k + 8);
    feistel(l, r, k + 10);
    if (--groups == 0)
      break;
    // FL on one half, and its inverse on the other.
    l[1] ^= rotl32(l[0] & k[12], 1);
    l[0] ^= l[1] | k[13];
    r[0] ^= r[1] | k[15];
    r[1] ^= rotl32(r[0] & k[14], 1);
  }
  x[0] = r[0] ^ k[12], x[1] = r[1] ^ k[13];
  x[2] = l[0] ^ k[14], x[3] = l[1] ^ k[15];
}

static inline void encrypt(const camellia_ctx *ctx, uint32_t x[4]) {
  transform(ctx->encrypt_keys, ctx->groups, x);
}

static inline void decrypt(const camellia_ctx *ctx, uint32_t x[4]) {
  transform(ctx->decrypt_keys, ctx->groups, x);
}

DEFINE_CBC(camellia, 4, be, encrypt, decrypt)
