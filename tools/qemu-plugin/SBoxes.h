//===- SBoxes.h - Memory as S-box lookups see it ----------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An unaliased lookup may miss every store since its id was last synchronised.
// To make a missing or early cx.sboxsync show, each id reads from copies of
// whole pages. A page is copied at the synchronisation itself if the id used it
// lately, and otherwise at its first lookup. Pages, unlike tables, have a known
// extent and one protection.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_EXEC_SBOXES_H
#define XCRYPT_EXEC_SBOXES_H

#include "Guest.h"
#include <array>
#include <memory>
#include <vector>

namespace xcrypt {

struct Load {
  uint64_t Value = 0;
  /// The first address that could not be read.
  std::optional<uint64_t> Fault = std::nullopt;
};

/// One thread's S-box caches.
class SBoxes {
public:
  /// Reads \p Size bytes at any alignment.
  Load load(uint64_t Address, unsigned Size, unsigned Id, bool Aliased);

  void sync(unsigned Id);
  void syncAll();

  /// Tells every thread that pages may have been mapped, unmapped or
  /// protected. Like the fence that follows on hardware, this syncs all ids.
  static void noteMappingChange();

private:
  static constexpr size_t MaxCopies = 256, MaxCopiesAfterSync = 8;

  struct PageCopy {
    uint64_t Page;
    std::array<uint8_t, guest::PageSize> Bytes;
  };

  bool isReadable(uint64_t Page);
  bool refresh(PageCopy &Copy);
  const PageCopy *getCopy(uint64_t Page, unsigned Id);
  bool readWithinPage(uint64_t Address, uint8_t *Data, unsigned Size,
                      unsigned Id, bool Aliased);

  /// For each id, the most recently used first.
  std::array<std::vector<std::unique_ptr<PageCopy>>, 4> Copies;
  /// A direct-mapped set of pages that are known to be readable.
  std::array<std::optional<uint64_t>, 64> ReadablePages;
  uint64_t SeenMappingChanges = 0;
};

} // namespace xcrypt

#endif // XCRYPT_EXEC_SBOXES_H
