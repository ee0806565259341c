// Wrong assumption: every call in the IR is a call in the source.
// Instrumentation adds its own.
// FLAGS: -mcrypto-ext-constant-time -fsanitize-coverage=trace-pc,trace-div -fno-sanitize-link-runtime
#include "scenes.h"
#include <xcrypt.h>
static const u32 T[4][256] = TABLES(1);
void __sanitizer_cov_trace_pc(void) {}
void __sanitizer_cov_trace_div4(u32 x) {}
HOT u32 f(u32 x, u32 d) {
  ENSURE();
  BEGIN(x);
  _Pragma("GCC unroll 10") for (u32 r = 0; r < 10; r++) ROUND(T, r);
  return cx_ptlu(RESULT / d, 1, 4, 0, 0);
}
int main(void) {
  CHECK(f(opaque(9), opaque(1)), ref_entry(2, 0, expected(1, 9, 10) & 255));
  return PASS();
}
