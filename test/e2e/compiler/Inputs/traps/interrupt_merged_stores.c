// Wrong assumption: only vectors and calls in the IR use vector registers.
// Instruction selection merges the handler's scalar stores into a vector's.
// FLAGS: -mtune=cx-1w-128 -mcrypto-ext=full,vptlu
#define INTERRUPTS
#include "scenes.h"
struct {
  u32 a, b, c, d;
} received = {1, 2, 3, 4}, queued;
__attribute__((interrupt("machine"))) void service(void) {
  u32 a = received.a, b = received.b, c = received.c, d = received.d;
  queued.a = a, queued.b = b, queued.c = c, queued.d = d;
}
int main(void) {
  check_interrupted_cipher();
  return PASS();
}
