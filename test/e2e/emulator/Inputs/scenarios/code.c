// Instructions that the program writes.
#include "scenario.h"

SCENARIO(instruction_may_lie_across_two_pages_and_be_replaced) {
  extern const char rolx_code[8], mulmod_code[8];
  __asm__(".pushsection .rodata; rolx_code: cx.rolx a0, a0, a1, 8; ret; nop;"
          "mulmod_code: cx.mulmod a0, a0, a1; ret; nop; .popsection");
  char *code = map(0, 2 * PAGE, EXECUTABLE) + PAGE - 2;
  for (int i = 0; i != 4; ++i) {
    memcpy(code, i % 2 ? mulmod_code : rolx_code, 8);
    CALL(259, (long)code, (long)code + 8); // riscv_flush_icache
    CHECK(((long (*)(long, long))code)(3, 5) == (i % 2 ? 15 : 0x305));
  }
}
