// Each function has instructions whose time depends on the secret, or, if its
// name starts with "public", only seems to.

#include <stdint.h>
#include <unistd.h>

static unsigned long Secret;
static _Alignas(64) char Lines[256][64];

// %0 is the secret, %1 is 7, and %2 is the address of a line that it selects.
#define CHECKED(Name, Text)                                                    \
  __attribute__((noinline)) void Name(void) {                                  \
    asm volatile(Text ::"r"(Secret), "r"(7L), "r"(Lines[Secret & 255])         \
                 : "t0", "t1", "t2", "memory");                                \
  }

#define LIST(X)                                                                \
  X(dividend, "div t0, %0, %1")                                                \
  X(divisor, "divu t0, %1, %0")                                                \
  X(remainder_, "rem t0, %0, %1")                                              \
  X(overwritten, "mv t0, %0; remu t0, t0, t0")                                 \
  X(publicDivision, "div t0, %1, %1; mul t0, %0, %0; mulhu t0, %0, %0")        \
  X(prefetchRead, "prefetch.r 0(%2)")                                          \
  X(prefetchWrite, "prefetch.w 32(%2)")                                        \
  X(prefetchCode, "prefetch.i -32(%2)")                                        \
  X(zeroBlock, "cbo.zero (%2)")                                                \
  X(publicPrefetch, "prefetch.r 0(sp); ori zero, %2, 2; ori t0, %2, 1")        \
  WORDS(X)                                                                     \
  FLOATS(X)                                                                    \
  VECTORS(X)                                                                   \
  VENDORS(X)

#if __riscv_xlen == 64
#define WORDS(X)                                                               \
  X(words, "divw t0, %0, %1; divuw t0, %1, %0; remw t0, %0, %1;"               \
           "remuw t0, %1, %0")                                                 \
  X(upperHalf, "slli t0, %0, 32; divu t0, t0, %1")                             \
  X(publicWords, "slli t0, %0, 32; divuw t1, t0, %1; remw t1, %1, t0")
#else
#define WORDS(X)
#endif

#ifdef __riscv_zdinx
// On RV32 the secret is only in the second register of the pair.
#define FLOATS(X)                                                              \
  X(floats, "li t1, 0; mv t2, %0; fdiv.d t1, t1, t1; fsqrt.s t0, %0")          \
  X(publicFloats, "li t1, 0; mv t2, %0; fdiv.s t0, t1, t1")
#else
#define FLOATS(X)                                                              \
  X(floats, "fmv.w.x ft0, %0; fmv.w.x ft1, %1; fdiv.s ft2, ft1, ft0;"          \
            "fsqrt.s ft2, ft0; fcvt.d.w ft0, %0; fcvt.d.w ft1, %1;"            \
            "fdiv.d ft2, ft0, ft1; fsqrt.d ft2, ft0; fmv.h.x ft0, %0;"         \
            "fdiv.h ft2, ft0, ft0")                                            \
  /* The field in which fsqrt has no operand would name ft0. */                \
  X(publicFloats, "fmv.w.x ft0, %0; fmv.w.x ft1, %1; fsqrt.s ft2, ft1;"        \
                  "fdiv.s ft0, ft1, ft1")
#endif

#ifdef __riscv_v
// The secret is in the last element of the group v8, and so in v9.
#define GROUPS                                                                 \
  "vsetivli zero, 8, e32, m2, ta, mu; vmv.v.x v10, %1;"                        \
  "vslide1down.vx v8, v10, %0;"
#define VECTORS(X)                                                             \
  X(vectors, GROUPS "vdivu.vv v12, v8, v10; vrem.vv v12, v10, v8;"             \
                    "vdiv.vx v12, v10, %0; vfsqrt.v v12, v8;"                  \
                    "vfdiv.vv v12, v10, v8; fmv.w.x ft0, %0;"                  \
                    "vfrdiv.vf v12, v10, ft0")                                 \
  X(publicVectors, GROUPS "vmul.vv v12, v8, v8; vmv.v.i v0, 15;"               \
                          "vdiv.vv v12, v8, v8, v0.t;"                         \
                          "vsetivli zero, 7, e32, m2, ta, mu;"                 \
                          "vremu.vv v12, v8, v8")
#else
#define VECTORS(X)
#endif

#ifdef __riscv_xtheadcmo
#define VENDORS(X) X(vendor, "th.dcache.cva %2")
#else
#define VENDORS(X)
#endif

LIST(CHECKED)

int main(void) {
  if (read(STDIN_FILENO, &Secret, sizeof Secret) != sizeof Secret)
    return 1;
#define CALL(Name, Text) Name();
  LIST(CALL)
  return 0;
}
