// A cipher whose tables depend on the key, chained over many blocks.
#ifndef TEST_PASSES_KEYED_H
#define TEST_PASSES_KEYED_H

#include "common.h"

struct key {
  u32 s[4][256], p[16];
};

#define F(s, x)                                                                \
  ((s)[0][BYTE(x, 0)] ^ (s)[1][BYTE(x, 1)] ^ (s)[2][BYTE(x, 2)] ^              \
   (s)[3][BYTE(x, 3)])

#define CHAIN(s, out, n, more)                                                 \
  do {                                                                         \
    u32 x = 1;                                                                 \
    for (long i = 0; i < (n); i++) {                                           \
      _Pragma("unroll") for (int r = 0; r < 16; r++) x = F(s, x) + r;          \
      (out)[i] = x;                                                            \
      more;                                                                    \
    }                                                                          \
  } while (0)

void other(void);

#endif
