// Wrong assumption: only store instructions that the compiler emits change a
// table. Here memcpy, memset and the kernel change it between two round loops.
#include "trap.h"

static u32 T[4][256];

HOT u32 cipher(u32 x, const u32 *fresh, size_t bytes, int fd) {
  BEGIN(x);
  for (u32 pass = 0; pass < 4; pass++) {
    for (u32 r = 0; r < ROUNDS; r++)
      ROUND(T, r);
    if (pass == 0)
      memcpy(T[1], fresh, bytes);
    else if (pass == 1)
      memset(T[2], 0x5a, bytes);
    else if (pass == 2)
      NEED(read(fd, T[3], bytes) == (ssize_t)bytes);
  }
  return RESULT;
}

REF u32 reference(Model *m, u32 x, const u32 *fresh, u32 words) {
  model_begin(m, x);
  for (u32 pass = 0; pass < 4; pass++) {
    for (u32 r = 0; r < ROUNDS; r++)
      model_round(m, r);
    for (u32 i = 0; pass < 3 && i < words; i++)
      m->t[pass + 1][i] = pass == 1 ? 0x5a5a5a5a : fresh[i];
  }
  return model_result(m);
}

int main(void) {
  Model m;
  u32 fresh[256];
  int fds[2];
  NEED(pipe(fds) == 0);
  model_fill(&m, 1);
  FILL(T, 1);
  for (u32 words = 1; words <= 256; words *= 16) {
    for (u32 i = 0; i < words; i++)
      fresh[i] = ref_entry(words + 1, 0, i);
    NEED(write(fds[1], fresh, 4 * words) == 4 * words);
    CHECK(cipher(words, fresh, opaque(4 * words), fds[0]),
          reference(&m, words, fresh, words));
  }
  return PASS();
}
