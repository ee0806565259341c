// The standard's own picture: state[row][column] on the stack, steps in
// external functions, a 16 by 16 S-box, tables of products, and keys in
// big-endian words.
#define DECRYPT_SCHEDULE aes_schedule
#include "word_keys.h"

static const uint8_t sbox[16][16] = {AES_SBOX},
                     inverse_sbox[16][16] = {AES_INVERSE_SBOX};
static const uint8_t mul2[256] = {AES_TIMES_2}, mul3[256] = {AES_TIMES_3},
                     mul9[256] = {AES_TIMES_9}, mul11[256] = {AES_TIMES_11},
                     mul13[256] = {AES_TIMES_13}, mul14[256] = {AES_TIMES_14};

void AddRoundKey(uint8_t state[][4], const uint32_t w[]) {
  for (int c = 0; c < 4; c++) {
    uint8_t subkey[4];
    store_be(subkey, w[c]);
    for (int r = 0; r < 4; r++)
      state[r][c] ^= subkey[r];
  }
}

void SubBytes(uint8_t state[][4]) {
  for (int r = 0; r < 4; r++)
    for (int c = 0; c < 4; c++)
      state[r][c] = sbox[state[r][c] >> 4][state[r][c] & 0x0f];
}

void InvSubBytes(uint8_t state[][4]) {
  for (int r = 0; r < 4; r++)
    for (int c = 0; c < 4; c++)
      state[r][c] = inverse_sbox[state[r][c] / 16][state[r][c] % 16];
}

// Row r moves by one place, r times.
void ShiftRows(uint8_t state[][4]) {
  for (int r = 1; r < 4; r++)
    for (int times = 0; times < r; times++) {
      uint8_t first = state[r][0];
      for (int c = 0; c < 3; c++)
        state[r][c] = state[r][c + 1];
      state[r][3] = first;
    }
}

void InvShiftRows(uint8_t state[][4]) {
  for (int r = 1; r < 4; r++) {
    uint8_t row[4];
    for (int c = 0; c < 4; c++)
      row[(c + r) % 4] = state[r][c];
    for (int c = 0; c < 4; c++)
      state[r][c] = row[c];
  }
}

void MixColumns(uint8_t state[][4]) {
  for (int c = 0; c < 4; c++) {
    uint8_t col[4] = {state[0][c], state[1][c], state[2][c], state[3][c]};
    state[0][c] = mul2[col[0]] ^ mul3[col[1]] ^ col[2] ^ col[3];
    state[1][c] = col[0] ^ mul2[col[1]] ^ mul3[col[2]] ^ col[3];
    state[2][c] = col[0] ^ col[1] ^ mul2[col[2]] ^ mul3[col[3]];
    state[3][c] = mul3[col[0]] ^ col[1] ^ col[2] ^ mul2[col[3]];
  }
}

void InvMixColumns(uint8_t state[][4]) {
  for (int c = 0; c < 4; c++) {
    uint8_t col[4] = {state[0][c], state[1][c], state[2][c], state[3][c]};
    for (int r = 0; r < 4; r++)
      state[r][c] = mul14[col[r]] ^ mul11[col[(r + 1) % 4]] ^
                    mul13[col[(r + 2) % 4]] ^ mul9[col[(r + 3) % 4]];
  }
}

void encrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  uint8_t state[4][4];
  for (int i = 0; i < 16; i++)
    state[i % 4][i / 4] = in[i];
  AddRoundKey(state, ctx->rk);
  for (int round = 1; round < ctx->rounds; round++) {
    SubBytes(state);
    ShiftRows(state);
    MixColumns(state);
    AddRoundKey(state, &ctx->rk[4 * round]);
  }
  SubBytes(state);
  ShiftRows(state);
  AddRoundKey(state, &ctx->rk[4 * ctx->rounds]);
  for (int i = 0; i < 16; i++)
    out[i] = state[i % 4][i / 4];
}

void decrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  uint8_t state[4][4];
  for (int r = 0; r < 4; r++)
    for (int c = 0; c < 4; c++)
      state[r][c] = in[r + 4 * c];
  AddRoundKey(state, &ctx->rk[4 * ctx->rounds]);
  for (int round = ctx->rounds - 1; round >= 1; round--) {
    InvShiftRows(state);
    InvSubBytes(state);
    AddRoundKey(state, &ctx->rk[4 * round]);
    InvMixColumns(state);
  }
  InvShiftRows(state);
  InvSubBytes(state);
  AddRoundKey(state, ctx->rk);
  for (int r = 0; r < 4; r++)
    for (int c = 0; c < 4; c++)
      out[r + 4 * c] = state[r][c];
}
