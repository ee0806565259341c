//===- Assistant.cpp - Asks crypto-ext what the plugin cannot tell --------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Assistant.h"
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace xcrypt;

std::vector<char *> xcrypt::getPointers(const Strings &List) {
  std::vector<char *> Pointers;
  Pointers.reserve(List.size() + 1);
  for (const std::string &Each : List)
    Pointers.push_back(const_cast<char *>(Each.c_str()));
  Pointers.push_back(nullptr);
  return Pointers;
}

pid_t xcrypt::forkHidden() {
  // With no signal in its flags, the child sends none when it ends. It must not
  // run QEMU's handlers.
  sigset_t All, Old;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Old);
  auto Child = pid_t(syscall(SYS_clone, 0L, 0L, 0L, 0L, 0L));
  if (Child != 0)
    pthread_sigmask(SIG_SETMASK, &Old, nullptr);
  return Child;
}

int xcrypt::waitForHidden(pid_t Child) {
  int Status = 0;
  while (Child > 0 && waitpid(Child, &Status, __WALL) < 0 && errno == EINTR)
    continue;
  return Status;
}

static void redirect(int From, int To) {
  if (From >= 0 && dup2(From, To) >= 0)
    fcntl(To, F_SETFD, 0);
}

bool assistant::refuses(const Strings &Request, Streams Redirected,
                        char *const *Environment) {
  constexpr int Refusal = 1, CannotRun = 127;
  Strings Words = Command;
  Words.insert(Words.end(), Request.begin(), Request.end());
  std::vector<char *> Arguments = getPointers(Words);

  pid_t Child = forkHidden();
  if (Child != 0) {
    int Status = waitForHidden(Child);
    return WIFEXITED(Status) && WEXITSTATUS(Status) == Refusal;
  }
  // A child that called execve itself would send SIGCHLD after all.
  std::signal(SIGCHLD, SIG_DFL);
  redirect(Redirected.Input, STDIN_FILENO);
  redirect(Redirected.Output, STDOUT_FILENO);
  close_range(STDERR_FILENO + 1, ~0U, 0);
  pid_t Grandchild = forkHidden();
  if (Grandchild == 0) {
    execve(Arguments[0], Arguments.data(), Environment ? Environment : environ);
    _exit(CannotRun);
  }
  _exit(WEXITSTATUS(waitForHidden(Grandchild)));
}
