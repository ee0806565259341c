// Reads a memory image, then steps, and writes the result of each step.
// forms.inc defines `forms`, with a function for each instruction form.
#include <stdint.h>
#include <stdio.h>

static unsigned char memory[8192] __attribute__((aligned(1024)));

#include "forms.inc"

int main(void) {
  uint64_t step[3];
  if (fread(memory, sizeof memory, 1, stdin) != 1)
    return 1;
  while (fread(step, sizeof step, 1, stdin) == 1) {
    uint64_t result = forms[step[0]](step[1], step[2]);
    fwrite(&result, sizeof result, 1, stdout);
  }
  return 0;
}
