// A program to be timed. Its first argument picks what it does.

#include <pthread.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define NOINLINE __attribute__((noinline))

void leaf(void), tail(void), frameless(void), recursive(int depth);

__asm__(
    // 2 instructions.
    "leaf:      nop; ret\n"
    // 2 and leaf's.
    "tail:      nop; j leaf\n"
    // 3 and leaf's; it returns as libgcc's division routines do.
    "frameless: mv t0, ra; jal leaf; jr t0\n"
    // 9 for each level, and 2 at the bottom: 29 for a depth of 3.
    "recursive: beqz a0, 1f\n"
    "           addi sp, sp, -16; sd ra, 0(sp)\n"
    "           addi a0, a0, -1; nop; jal recursive\n"
    "           ld ra, 0(sp); addi sp, sp, 16\n"
    "1:         ret\n");

uint32_t boxes[4][256], state[2];
static jmp_buf landing;

// A Feistel network: long dependence chains that keep a window full.
NOINLINE void cipher(int blocks) {
  for (volatile uint32_t *block = state; blocks--;) {
    uint32_t left = block[0], right = block[1];
    for (int round = 0; round < 16; ++round) {
      uint32_t f = boxes[0][left >> 24] + boxes[1][left >> 16 & 255];
      f = (f ^ boxes[2][left >> 8 & 255]) + boxes[3][left & 255];
      uint32_t next = right ^ f ^ round;
      right = left;
      left = next;
    }
    block[0] = left;
    block[1] = right;
  }
}

NOINLINE void *helper(void *unused) {
  cipher(100);
  return NULL;
}

NOINLINE void escape(void) { longjmp(landing, 1); }

NOINLINE void quit(void) { exit(3); }

int main(int argc, char **argv) {
  const char *mode = argv[1];
  if (!strcmp(mode, "print")) {
    printf("%g %d\n", argc * 0.75, dup(0));
    return 7;
  }
  if (!strcmp(mode, "cipher")) {
    cipher((int)strtol(argv[2], NULL, 10));
  } else if (!strcmp(mode, "calls")) {
    leaf();
    recursive(3);
    tail();
    frameless();
    recursive(3);
    leaf();
  } else if (!strcmp(mode, "thread")) {
    pthread_t thread;
    pthread_create(&thread, NULL, helper, NULL);
    leaf();
    pthread_join(thread, NULL);
  } else if (!strcmp(mode, "fork")) {
    if (fork() == 0) {
      helper(NULL);
      return 0;
    }
    leaf();
    wait(NULL);
  } else if (!strcmp(mode, "hang")) {
    if (fork() == 0) {
      printf("%d %d\n", getppid(), getpid());
      fflush(stdout);
    }
    pause();
  } else if (!strcmp(mode, "longjmp")) {
    if (!setjmp(landing))
      escape();
  } else if (!strcmp(mode, "exit")) {
    quit();
  } else if (!strcmp(mode, "exec")) {
    execl("/bin/true", "true", NULL);
  } else if (!strcmp(mode, "close")) {
    closefrom(3);
  } else if (!strcmp(mode, "crash")) {
    *(volatile int *)argv[argc] = 0;
  }
  return 0;
}
