// Wrong assumption: an address names a table, a handler or an instruction for
// good. Two shared objects that differ in one entry take turns at one address,
// and one is unloaded with its tables resident.
// ALSO: -DFLIP=0 -shared -fPIC -o libzero.so
// ALSO: -DFLIP=1 -shared -fPIC -o libone.so
// LINK: -Wl,-rpath,$ORIGIN
// RUNS: ptlux ptltag sbox
#include "trap.h"
#include <dlfcn.h>

#ifdef FLIP
#define FLIPPED(seed, j, i)                                                    \
  (ENTRY(seed, j, i) ^ ((j) == 3 && (i) == 255) * FLIP)
static const u32 T[4][256] = TABLES_OF(FLIPPED, 1);

u32 cipher(u32 x, u32 rounds) { return CIPHER(T, x, rounds); }
u32 with_keys(const u32 *k) { return KEYED_CIPHER(T, k); }

const u32 *keys;
void handler(int number) {
  (void)number;
  clobber_tables();
  allow_keys(keys);
}
#else
int main(void) {
  const u32 *keys = (const u32 *)split_keys();
  Cipher *first = 0;
  for (u32 turn = 0; turn < 4; turn++) {
    void *library = dlopen(turn % 2 ? "libone.so" : "libzero.so", RTLD_NOW);
    NEED(library);
    Cipher *cipher = (Cipher *)dlsym(library, "cipher");
    first = first ? first : cipher;
    NEED(cipher == first);
    Model m;
    model_fill(&m, 1);
    m.t[3][255] ^= turn % 2;
    CHECK(errors_against(cipher, &m), 0);

    *(const u32 **)dlsym(library, "keys") = keys;
    on_signal(SIGSEGV, (void (*)(int))dlsym(library, "handler"));
    forbid_keys(keys);
    CHECK(((u32 (*)(const u32 *))dlsym(library, "with_keys"))(keys),
          model_cipher(&m, 1, ROUNDS));
    on_signal(SIGSEGV, SIG_DFL);
    NEED(dlclose(library) == 0);
  }
  return PASS();
}
#endif
