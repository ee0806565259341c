// Uses the C library as a cipher's driver might. The first argument says how.
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static _Thread_local volatile int seeded = 42, zeroed;
static _Thread_local _Alignas(256) char aligned;
static int constructed;

__attribute__((constructor)) static void construct(void) { constructed = 1; }
static void say_goodbye(void) { printf("goodbye"); }

static int start_up(int argc, char **argv) {
  volatile uintptr_t address = (uintptr_t)&aligned;
  atexit(say_goodbye);
  printf("%s|%s|%d %d %d %d\n", argv[argc - 1], getenv("GREETING"), seeded,
         zeroed, (int)(address % 256), constructed);
  printf("%llu %.3f\n", 0xfedcba9876543210 / argc, pow(argc, 0.5));
  fputs("to stderr", stderr);
  return 7;
}

static int copy_input(void) {
  for (int c; (c = getchar()) != EOF;)
    putchar(c);
  return 0;
}

static int use_file(const char *path) {
  char text[16] = "";
  struct stat status;
  FILE *file = fopen(path, "w");
  fputs("hello", file);
  fclose(file);
  file = fopen(path, "a");
  fputs(" world", file);
  fclose(file);
  int fd = open(path, O_RDONLY);
  lseek(fd, -5, SEEK_END);
  read(fd, text, sizeof text);
  fstat(fd, &status);
  printf("%s %ld %d\n", text, (long)status.st_size, S_ISREG(status.st_mode));
  printf("%d ", open(path, O_CREAT | O_EXCL, 0600) == -1 && errno == EEXIST);
  remove(path);
  printf("%d\n", stat(path, &status) == -1 && errno == ENOENT);
  return 0;
}

static FILE *left_open;

static void write_at_exit(void) { fputs(" atexit", left_open); }

__attribute__((destructor(101))) static void destruct(void) {
  if (left_open)
    fputs(" destructor", left_open);
}

// Writes to files named a to e, closes some, and ends as `way` says.
static int leave_open(const char *way) {
  FILE *a = fopen("a", "w"), *b = fopen("b", "w"), *c = fopen("c", "a+");
  FILE *d = fdopen(open("d", O_WRONLY | O_CREAT, 0600), "w");
  FILE *e = freopen("e", "w", fopen("a", "r"));
  setvbuf(c, NULL, _IOFBF, 10000);
  fputs("a", a), fputs("b", b), fputs("c", c), fputs("d", d), fputs("e", e);
  fputs("out", stdout);
  fclose(b);
  left_open = a;
  atexit(write_at_exit);
  if (!strcmp(way, "exit"))
    exit(0);
  if (!strcmp(way, "fflush"))
    _exit(fflush(NULL));
  if (!strcmp(way, "_exit"))
    _exit(0);
  if (!strcmp(way, "fclose"))
    return fclose(stdout) || fclose(stdin) || write(1, "!", 1) != -1;
  return 0;
}

static int allocate(void) {
  enum { SIZE = 32 << 20 };
  volatile char *block = malloc(SIZE);
  void *volatile too_much = malloc(0x7ff00000);
  block[SIZE - 1] = 5;
  printf("%d %d\n", block[SIZE - 1], too_much == NULL);
  return 0;
}

int main(int argc, char **argv) {
  if (!strcmp(argv[1], "start-up"))
    return start_up(argc, argv);
  if (!strcmp(argv[1], "copy"))
    return copy_input();
  if (!strcmp(argv[1], "file"))
    return use_file(argv[2]);
  if (!strcmp(argv[1], "leave-open"))
    return leave_open(argv[2]);
  if (!strcmp(argv[1], "allocate"))
    return allocate();
  if (!strcmp(argv[1], "time"))
    return printf("%lld %ld\n", (long long)time(NULL), (long)clock()) < 0;
  abort();
}
