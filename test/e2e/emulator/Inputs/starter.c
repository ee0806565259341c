// Starts the program that its second argument names, in the way that the first
// says. With "show" it prints what it was started with.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/wait.h>
#include <unistd.h>

static int show(char **argv) {
  for (; *argv; ++argv)
    printf("[%s]", *argv);
  for (char **variable = environ; *variable; ++variable)
    printf("{%s}", *variable);
  printf("%s", signal(SIGPIPE, SIG_DFL) == SIG_IGN ? " ignored" : "");
  return 7;
}

int main(int argc, char **argv) {
  const char *way = argv[1], *path = argv[2];
  char *arguments[] = {"new, name", "show", "-a b", "", NULL};
  char *environment[] = {"B=1,2", "A=", NULL};
  if (!strcmp(way, "show"))
    return show(argv);
  signal(SIGPIPE, SIG_IGN);
  if (!strcmp(way, "execve"))
    execve(path, arguments, environment);
  if (!strcmp(way, "fexecve"))
    fexecve(open(path, O_RDONLY | O_CLOEXEC), arguments, environment);
  if (!strcmp(way, "memfd")) {
    int copy = memfd_create("copy", MFD_CLOEXEC);
    sendfile(copy, open(path, O_RDONLY), NULL, 1 << 30);
    fexecve(copy, arguments, environment);
  }
  if (!strcmp(way, "self") && chdir("/") == 0)
    execve("/proc/self/exe", arguments, environment);
  if (!strcmp(way, "spawn")) {
    int status;
    posix_spawn(NULL, path, NULL, NULL, arguments, environment);
    wait(&status);
    return wait(NULL) == -1 ? WEXITSTATUS(status) : 1;
  }
  printf("%s", strerrorname_np(errno));
  return 9;
}
