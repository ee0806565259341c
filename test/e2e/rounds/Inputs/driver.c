// Runs one spelling of a cipher. With no argument it checks the standard's
// known answers, and prints a hash of memory after calls whose buffers overlap,
// to be compared with another build's. With "stdin" it reads keys and blocks
// from there, for ct-check. With "cbc" it takes 4 KiB there and back, for
// timing. -DSM4 selects that cipher's answers.
#include <stdio.h>
#include <string.h>

#include "cipher.h"

static const struct answer {
  int bits;
  const char *key, *plain, *cipher;
} answers[] = {
#ifdef SM4
    // GB/T 32907-2016, appendix A.
    {128, "0123456789abcdeffedcba9876543210",
     "0123456789abcdeffedcba9876543210", "681edf34d206965e86b3e94f536e4246"},
#else
// FIPS 197, appendix C. A shorter key is the start of the longest.
#define KEY "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f"
#define PLAIN "00112233445566778899aabbccddeeff"
    {128, KEY, PLAIN, "69c4e0d86a7b0430d8cdb78070b4c55a"},
    {192, KEY, PLAIN, "dda97ca4864cdfe06eaf70a0ec0d7191"},
    {256, KEY, PLAIN, "8ea2b7ca516745bfeafc49904b496089"},
#endif
};

static const struct direction {
  const char *name;
  void (*set_key)(struct context *, const uint8_t *, int);
  void (*run)(const struct context *, const uint8_t *, uint8_t *);
} directions[] = {{"encrypt", set_encrypt_key, encrypt_block},
                  {"decrypt", set_decrypt_key, decrypt_block}};

// The context lies in the middle, with room for blocks on both sides.
enum { MARGIN = 128, APART = -MARGIN + 32 };
static _Alignas(16) uint8_t arena[MARGIN + CONTEXT_BYTES + MARGIN];
static uint8_t *const middle = arena + MARGIN;
static struct context *const context = (struct context *)(arena + MARGIN);

static void parse(uint8_t *bytes, const char *hex) {
  for (int i = 0; hex[i]; i++)
    bytes[i / 2] =
        bytes[i / 2] << 4 | (hex[i] <= '9' ? hex[i] - '0' : hex[i] - 'a' + 10);
}

static int gives_answer(const struct answer *answer, int backwards) {
  uint8_t key[32] = {0}, blocks[2][16] = {{0}}, out[16];
  parse(key, answer->key);
  parse(blocks[0], answer->plain);
  parse(blocks[1], answer->cipher);
  directions[backwards].set_key(context, key, answer->bits);
  directions[backwards].run(context, blocks[backwards], out);
  return memcmp(out, blocks[!backwards], 16) == 0;
}

// Each call starts from the keys that the last one left.
static uint32_t hash_call(const struct direction *direction, int in, int out,
                          uint32_t hash) {
  direction->run(context, middle + in, middle + out);
  for (unsigned i = 0; i < sizeof arena; i++)
    hash = (hash ^ arena[i]) * 16777619;
  return hash;
}

static void print_overlaps(const struct direction *direction, int bits) {
  for (unsigned i = 0; i < sizeof arena; i++)
    arena[i] = i * i / 7 + i;
  direction->set_key(context, arena, bits);
  uint32_t blocks = 0, input = 0, output = 0, both = 0;
  for (int in = APART; in < APART + 8; in++)
    for (int out = in - 17; out <= in + 17; out++)
      blocks = hash_call(direction, in, out, blocks);
  for (int at = -17; at <= KEY_BYTES - 16; at++) {
    input = hash_call(direction, at, APART, input);
    output = hash_call(direction, APART, at, output);
    both = hash_call(direction, at, at, both);
  }
  printf("%s %d: blocks %08lx, input on keys %08lx, output %08lx, both %08lx\n",
         direction->name, bits, (unsigned long)blocks, (unsigned long)input,
         (unsigned long)output, (unsigned long)both);
}

static void run_on_input(void) {
  static _Alignas(16) uint8_t key[16], block[16];
  while (fread(key, 16, 1, stdin) && fread(block, 16, 1, stdin))
    for (int backwards = 0; backwards < 2; backwards++) {
      directions[backwards].set_key(context, key, 128);
      directions[backwards].run(context, block, block);
    }
}

static int survives_cbc(void) {
  static _Alignas(16) uint8_t key[16] = {1}, iv[16] = {2}, data[4096],
                              zeros[4096];
  set_encrypt_key(context, key, 128);
  encrypt_cbc(context, iv, data, sizeof data);
  set_decrypt_key(context, key, 128);
  decrypt_cbc(context, iv, data, sizeof data);
  return memcmp(data, zeros, sizeof data) == 0;
}

int main(int argc, char **argv) {
  if (argc > 1 && strcmp(argv[1], "cbc") == 0)
    return !survives_cbc();
  if (argc > 1) {
    run_on_input();
    return 0;
  }
  int wrong = 0;
  for (unsigned i = 0; i < sizeof answers / sizeof *answers; i++)
    for (int backwards = 0; backwards < 2; backwards++) {
      if (!gives_answer(&answers[i], backwards)) {
        printf("%s %d: WRONG ANSWER\n", directions[backwards].name,
               answers[i].bits);
        wrong = 1;
      }
      print_overlaps(&directions[backwards], answers[i].bits);
    }
  return wrong;
}
