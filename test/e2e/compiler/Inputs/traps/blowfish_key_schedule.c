// Wrong assumption: key-dependent tables are final once encryption starts. Like
// Blowfish, this key schedule encrypts with the tables it is overwriting.
#include "trap.h"

typedef struct {
  u32 p[16], s[4][256];
} Context;

INLINE u32 f(const Context *c, u32 x) {
  return ((LOOKUP(c->s[0], BYTE(x, 3)) + LOOKUP(c->s[1], BYTE(x, 2))) ^
          LOOKUP(c->s[2], BYTE(x, 1))) +
         LOOKUP(c->s[3], BYTE(x, 0));
}

HOT u64 encrypt_block(const Context *c, u64 block) {
  u32 l = block >> 32, r = (u32)block;
  for (u32 i = 0; i < 16; i += 2) {
    r ^= f(c, l ^= c->p[i]);
    l ^= f(c, r ^= c->p[i + 1]);
  }
  return (u64)r << 32 | l;
}

HOT void set_key(Context *c, u32 key) {
  FILL(c->s, 1);
  for (u32 i = 0; i < 16; i++)
    c->p[i] = ENTRY(key, 0, i);
  u64 block = 0;
  for (u32 j = 0; j < 4; j++)
    for (u32 i = 0; i < 256; i += 2) {
      block = encrypt_block(c, block);
      c->s[j][i] = block >> 32;
      c->s[j][i + 1] = (u32)block;
    }
}

REF u64 ref_encrypt(Model *m, u32 key, u64 block) {
  volatile u32 half[2] = {block >> 32, (u32)block};
  for (u32 i = 0; i < 16; i++) {
    u32 x = half[i % 2] ^= ref_entry(key, 0, i);
    half[1 - i % 2] ^= ((m->t[0][shr(x, 24)] + m->t[1][shr(x, 16) % 256]) ^
                        m->t[2][shr(x, 8) % 256]) +
                       m->t[3][shr(x, 0) % 256];
  }
  return shl(half[1], 32) | half[0];
}

REF void ref_set_key(Model *m, u32 key) {
  u64 block = 0;
  model_fill(m, 1);
  for (u32 n = 0; n < 1024; n += 2) {
    block = ref_encrypt(m, key, block);
    m->t[n / 256][n % 256] = block >> 32;
    m->t[n / 256][n % 256 + 1] = (u32)block;
  }
}

int main(void) {
  static Context c;
  Model m;
  for (u32 key = 2; key < 4; key++) {
    set_key(&c, key);
    ref_set_key(&m, key);
    for (u64 block = 0; block < 64; block++)
      CHECK(encrypt_block(&c, block), ref_encrypt(&m, key, block));
  }
  return PASS();
}
