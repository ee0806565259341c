// A Feistel cipher whose tables are in its key.
#include "scenes.h"
typedef struct {
  u32 s[4][256], calls;
} Key;
#define FEISTEL(key, x, y, n)                                                  \
  for (u32 i = 0; i < n; i++)                                                  \
    _Pragma("GCC unroll 16") for (u32 r = 0; r < 16; r++) {                    \
      u32 f = ((key->s[0][x >> 24] + key->s[1][BYTE(x, 2)]) ^                  \
               key->s[2][BYTE(x, 1)]) +                                        \
              key->s[3][BYTE(x, 0)];                                           \
      f ^= y, y = x, x = f;                                                    \
    }
