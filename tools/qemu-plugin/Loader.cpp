//===- Loader.cpp - The programs and libraries that a guest loads ---------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loader.h"
#include "Assistant.h"
#include "Guest.h"
#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <elf.h>
#include <fcntl.h>
#include <filesystem>
#include <mutex>
#include <pthread.h>
#include <set>
#include <sstream>
#include <sys/mman.h>
#include <sys/stat.h>
#include <tuple>
#include <unistd.h>
#include <utility>

using namespace xcrypt;

namespace {

class File {
public:
  explicit File(int Descriptor) : Descriptor(Descriptor) {}
  explicit File(const std::string &Path)
      : File(open(Path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {}
  File(const File &) = delete;
  File &operator=(const File &) = delete;
  ~File() { close(Descriptor); }

  const int Descriptor;
};

/// The device, inode and time of change.
using FileVersion = std::tuple<dev_t, ino_t, time_t, long>;

} // namespace

static std::mutex CheckedLock;
static std::set<FileVersion> Checked;
static std::string OwnPath;

static FileVersion getVersion(const struct stat &Status) {
  return {Status.st_dev, Status.st_ino, Status.st_ctim.tv_sec,
          Status.st_ctim.tv_nsec};
}

static std::string readStart(int Descriptor, size_t Size) {
  std::string Bytes(Size, '\0');
  Bytes.resize(std::max<ssize_t>(0, pread(Descriptor, Bytes.data(), Size, 0)));
  return Bytes;
}

static bool isRISCV(int Descriptor) {
  // The fields up to e_machine are the same in both classes.
  Elf32_Ehdr Header;
  return pread(Descriptor, &Header, sizeof Header, 0) == sizeof Header &&
         std::memcmp(Header.e_ident, ELFMAG, SELFMAG) == 0 &&
         Header.e_machine == EM_RISCV;
}

void loader::initialize() {
  std::error_code Ignored;
  g_autofree const char *Path = qemu_plugin_path_to_binary();
  OwnPath = std::filesystem::canonical(Path, Ignored);
  auto Unlock = [] { CheckedLock.unlock(); };
  pthread_atfork([] { CheckedLock.lock(); }, Unlock, Unlock);
}

void loader::noteChecked(const char *Path) {
  if (struct stat Status; stat(Path, &Status) == 0)
    Checked.insert(getVersion(Status));
}

bool loader::mayMapCode(int Descriptor) {
  struct stat Status;
  if (assistant::Command.empty() || fstat(Descriptor, &Status) != 0 ||
      !S_ISREG(Status.st_mode) || !isRISCV(Descriptor))
    return true;
  std::lock_guard Guard(CheckedLock);
  if (!Checked.count(getVersion(Status)) &&
      assistant::refuses({"library"}, {/*Input=*/Descriptor}))
    return false;
  Checked.insert(getVersion(Status));
  return true;
}

static std::optional<Strings> readStrings(uint64_t Address) {
  Strings List;
  for (; Address; Address += guest::XLen / 8) {
    std::optional<uint64_t> Pointer = guest::readWord(Address);
    if (Pointer == 0)
      break;
    auto Text = Pointer ? guest::readString(*Pointer) : std::nullopt;
    if (!Text)
      return std::nullopt;
    List.push_back(std::move(*Text));
  }
  return List;
}

/// The interpreter on a script's first line, and its argument if it has one.
static Strings readInterpreter(int Descriptor) {
  constexpr size_t MaxLine = 256;
  std::string Line = readStart(Descriptor, MaxLine);
  if (Line.compare(0, 2, "#!") != 0)
    return {};
  Line.resize(std::min(Line.size(), Line.find('\n')));
  Line.resize(Line.find_last_not_of(" \t") + 1);
  std::istringstream Words(Line.substr(2));
  std::string Name, Argument;
  std::getline(Words >> Name >> std::ws, Argument);
  return Argument.empty() ? Strings{Name} : Strings{Name, Argument};
}

/// A name for the file that also holds in another process, and after execve.
static std::string findPath(int Directory, const std::string &Path) {
  std::string Process = "/proc/" + std::to_string(getpid());
  if (Path == "/proc/self/exe" || Path == Process + "/exe")
    return OwnPath;
  std::string Full = Path;
  if (Directory != AT_FDCWD && Path[0] != '/')
    Full = "/dev/fd/" + std::to_string(Directory) + (Path.empty() ? "" : "/") +
           Path;
  if (Full.rfind("/dev/fd/", 0) != 0 && Full.rfind("/proc/self/", 0) != 0)
    return Full;
  std::error_code Error;
  std::string Resolved = std::filesystem::canonical(Full, Error);
  if (!Error)
    return Resolved;
  // A file with no name, such as a memfd, has to stay open.
  int Kept = open(Full.c_str(), O_RDONLY | O_NONBLOCK);
  return Kept < 0 ? Full : Process + "/fd/" + std::to_string(Kept);
}

/// QEMU blocks every host signal, even the C library's own, from when it takes
/// one for the guest until it delivers it.
static bool isSignalOnItsWay() {
  sigset_t Blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &Blocked);
  return sigismember(&Blocked, __SIGRTMIN) == 1;
}

/// Returns only to fail.
static int64_t startQEMU(const std::string &Program, const Strings &Arguments,
                         const Strings &Environment) {
  File Answer(memfd_create("command", MFD_CLOEXEC));
  if (Answer.Descriptor < 0)
    return -errno;
  std::vector<char *> Variables = getPointers(Environment);
  assistant::refuses({"exec", Program, Arguments[0]},
                     {/*Input=*/-1, /*Output=*/Answer.Descriptor},
                     Variables.data());

  Strings Command;
  std::istringstream Words(
      readStart(Answer.Descriptor, lseek(Answer.Descriptor, 0, SEEK_CUR)));
  for (std::string Word; std::getline(Words, Word, '\0');)
    Command.push_back(Word);
  if (Command.empty())
    return -ENOEXEC;
  Command.insert(Command.end(), Arguments.begin() + 1, Arguments.end());

  // QEMU_ERESTARTSYS, which repeats the call after the handler.
  constexpr int Restart = 512;
  if (isSignalOnItsWay())
    return -Restart;
  execve(Command[0].c_str(), getPointers(Command).data(), Variables.data());
  return -errno;
}

std::optional<int64_t> loader::execute(int Directory, uint64_t PathAddress,
                                       uint64_t ArgumentsAddress,
                                       uint64_t EnvironmentAddress, int Flags) {
  // QEMU reports whatever is wrong with the call.
  std::optional<std::string> Path = guest::readString(PathAddress);
  std::optional<Strings> Arguments = readStrings(ArgumentsAddress),
                         Environment = readStrings(EnvironmentAddress);
  struct stat Status;
  if (assistant::Command.empty() || !Path || !Arguments || !Environment ||
      fstatat(Directory, Path->c_str(), &Status, Flags) != 0 ||
      !S_ISREG(Status.st_mode))
    return std::nullopt;
  if (Arguments->empty())
    Arguments->emplace_back();

  std::string Program = findPath(Directory, *Path);
  if (access(Program.c_str(), X_OK) != 0)
    return std::nullopt;
  if (Strings Words = readInterpreter(File(Program).Descriptor);
      !Words.empty()) {
    Arguments->front() = std::exchange(Program, Words[0]);
    Arguments->insert(Arguments->begin(), Words.begin(), Words.end());
  }
  if (access(Program.c_str(), X_OK) != 0 || !isRISCV(File(Program).Descriptor))
    return std::nullopt;
  return startQEMU(Program, *Arguments, *Environment);
}
