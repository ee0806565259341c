//===- SBoxes.h - Memory as S-box lookups see it ----------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An unaliased lookup may miss every store since its id was last synchronised.
// To make a missing or early cx.sboxsync show, each id reads from copies of
// whole pages. A page is copied before this thread first stores to it, or else
// at its first lookup. So that other threads' stores are missed too, a page
// that the id used lately is copied at the synchronisation itself. Pages,
// unlike tables, have a known extent and one protection.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_EXEC_SBOXES_H
#define XCRYPT_EXEC_SBOXES_H

#include "Guest.h"
#include <array>
#include <map>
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

  /// This thread may be about to store to the page with the number \p Page.
  void preserve(uint64_t Page) {
    if (!Preserved.contains(Page))
      copyForEveryId(Page);
  }

  void sync(unsigned Id);
  void syncAll();

  /// Tells every thread that pages may have been mapped, unmapped or
  /// protected. Like the fence that follows on hardware, this syncs all ids.
  static void noteMappingChange();

private:
  /// 16 MiB for each id. Further pages are read as they are.
  static constexpr size_t MaxCopies = 4096;
  static constexpr size_t MaxRecent = 8;

  using Bytes = std::array<uint8_t, guest::PageSize>;

  /// Direct-mapped, so it may forget a page.
  class PageSet {
  public:
    bool contains(uint64_t Page) const { return Tags[Page % Size] == ~Page; }
    void insert(uint64_t Page) { Tags[Page % Size] = ~Page; }

  private:
    static constexpr size_t Size = 64;
    std::array<uint64_t, Size> Tags{};
  };

  struct Cache {
    /// Ids share a copy that they took together.
    std::map<uint64_t, std::shared_ptr<const Bytes>> Copies;
    /// The copies of the latest lookups, the last one first.
    std::vector<std::pair<uint64_t, const Bytes *>> Recent;
  };

  std::shared_ptr<const Bytes> copy(uint64_t Page);
  void copyForEveryId(uint64_t Page);
  const Bytes *getCopy(uint64_t Page, Cache &C);
  bool readFresh(uint64_t Address, uint8_t *Data, unsigned Size);

  std::array<Cache, 4> Caches;
  /// Pages for which copyForEveryId has nothing more to do.
  PageSet Preserved;
  /// Pages that could be read since the last system call.
  PageSet Readable;
  uint64_t SeenMappingChanges = 0;
};

} // namespace xcrypt

#endif // XCRYPT_EXEC_SBOXES_H
