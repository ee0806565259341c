//===- files.c - File descriptors -----------------------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "syscall.h"
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  LINUX_AT_EMPTY_PATH = 0x1000,
  LINUX_STATX_BASIC_STATS = 0x7ff,
  LINUX_TCGETS = 0x5401,
};

struct linux_statx {
  uint32_t mask, blksize;
  uint64_t attributes;
  uint32_t nlink, uid, gid;
  uint16_t mode;
  uint64_t ino, size, blocks, attributes_mask;
  struct {
    int64_t seconds;
    uint32_t nanoseconds;
  } atime, btime, ctime, mtime;
  uint8_t rest[128];
};

static int translate_open_flags(int flags) {
  static const struct {
    int picolibc, kernel;
  } names[] = {
      {O_CREAT, 0100},       {O_EXCL, 0200},         {O_NOCTTY, 0400},
      {O_TRUNC, 01000},      {O_APPEND, 02000},      {O_NONBLOCK, 04000},
      {O_SYNC, 04010000},    {O_DIRECTORY, 0200000}, {O_NOFOLLOW, 0400000},
      {O_CLOEXEC, 02000000},
  };
  int result = flags & O_ACCMODE;
  for (unsigned i = 0; i != sizeof names / sizeof *names; ++i)
    if (flags & names[i].picolibc)
      result |= names[i].kernel;
  return result;
}

REPLACEABLE int open(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  int mode = flags & O_CREAT ? va_arg(rest, int) : 0;
  va_end(rest);
  return LINUX(OPENAT, LINUX_AT_FDCWD, (long)path, translate_open_flags(flags),
               mode);
}

REPLACEABLE int close(int fd) { return LINUX(CLOSE, fd); }

REPLACEABLE ssize_t read(int fd, void *data, size_t size) {
  return LINUX(READ, fd, (long)data, size);
}

REPLACEABLE ssize_t write(int fd, const void *data, size_t size) {
  return LINUX(WRITE, fd, (long)data, size);
}

REPLACEABLE off_t lseek(int fd, off_t offset, int whence) {
  int64_t position;
  if (LINUX(LLSEEK, fd, (int64_t)offset >> 32, offset, (long)&position, whence))
    return -1;
  if (position == (off_t)position)
    return position;
  errno = EOVERFLOW;
  return -1;
}

REPLACEABLE int unlink(const char *path) {
  return LINUX(UNLINKAT, LINUX_AT_FDCWD, (long)path);
}

REPLACEABLE int isatty(int fd) {
  char termios[64];
  return LINUX(IOCTL, fd, LINUX_TCGETS, (long)termios) == 0;
}

static int stat_at(int fd, const char *path, int flags, struct stat *status) {
  struct linux_statx x;
  if (LINUX(STATX, fd, (long)path, flags, LINUX_STATX_BASIC_STATS, (long)&x))
    return -1;
  *status = (struct stat){
      .st_ino = x.ino,
      .st_mode = x.mode,
      .st_nlink = x.nlink,
      .st_uid = x.uid,
      .st_gid = x.gid,
      .st_size = x.size,
      .st_atim = {x.atime.seconds, x.atime.nanoseconds},
      .st_mtim = {x.mtime.seconds, x.mtime.nanoseconds},
      .st_ctim = {x.ctime.seconds, x.ctime.nanoseconds},
      .st_blksize = x.blksize,
      .st_blocks = x.blocks,
  };
  if (status->st_size == (int64_t)x.size)
    return 0;
  errno = EOVERFLOW;
  return -1;
}

REPLACEABLE int stat(const char *path, struct stat *status) {
  return stat_at(LINUX_AT_FDCWD, path, 0, status);
}

REPLACEABLE int fstat(int fd, struct stat *status) {
  return stat_at(fd, "", LINUX_AT_EMPTY_PATH, status);
}
