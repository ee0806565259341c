//===- SBoxes.cpp - Memory as S-box lookups see it ------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SBoxes.h"
#include <algorithm>
#include <atomic>
#include <utility>

using namespace xcrypt;
using guest::PageSize;

static std::atomic<uint64_t> MappingChanges;

void SBoxes::noteMappingChange() { ++MappingChanges; }

std::shared_ptr<const SBoxes::Bytes> SBoxes::copy(uint64_t Page) {
  auto Copy = std::make_shared<Bytes>();
  return readFresh(Page * PageSize, Copy->data(), PageSize) ? Copy : nullptr;
}

void SBoxes::copyForEveryId(uint64_t Page) {
  Preserved.insert(Page);
  std::shared_ptr<const Bytes> Copy;
  for (Cache &C : Caches) {
    if (C.Copies.size() == MaxCopies || C.Copies.count(Page))
      continue;
    if (!Copy && !(Copy = copy(Page)))
      return;
    C.Copies.emplace(Page, Copy);
  }
}

void SBoxes::sync(unsigned Id) {
  Cache Old = std::exchange(Caches[Id], {});
  for (auto It = Old.Recent.rbegin(); It != Old.Recent.rend(); ++It)
    getCopy(It->first, Caches[Id]);
  Preserved = {};
}

void SBoxes::syncAll() {
  SeenMappingChanges = MappingChanges;
  Readable = {};
  for (unsigned Id = 0; Id != Caches.size(); ++Id)
    sync(Id);
}

const SBoxes::Bytes *SBoxes::getCopy(uint64_t Page, Cache &C) {
  auto Found = std::find_if(C.Recent.begin(), C.Recent.end(),
                            [&](auto &Entry) { return Entry.first == Page; });
  if (Found == C.Recent.end()) {
    auto Kept = C.Copies.find(Page);
    if (Kept == C.Copies.end()) {
      auto Copy = C.Copies.size() == MaxCopies ? nullptr : copy(Page);
      if (!Copy)
        return nullptr;
      Kept = C.Copies.emplace(Page, std::move(Copy)).first;
    }
    if (C.Recent.size() == MaxRecent)
      C.Recent.pop_back();
    Found = C.Recent.emplace(C.Recent.end(), Page, Kept->second.get());
  }
  std::rotate(C.Recent.begin(), Found, Found + 1);
  return C.Recent.front().second;
}

bool SBoxes::readFresh(uint64_t Address, uint8_t *Data, unsigned Size) {
  if (Readable.contains(Address / PageSize))
    return guest::readUnchecked(Address, Data, Size);
  if (!guest::read(Address, Data, Size))
    return false;
  Readable.insert(Address / PageSize);
  return true;
}

Load SBoxes::load(uint64_t Address, unsigned Size, unsigned Id, bool Aliased) {
  if (MappingChanges != SeenMappingChanges)
    syncAll();

  Load Result;
  auto *Data = reinterpret_cast<uint8_t *>(&Result.Value);
  for (unsigned Done = 0; Done != Size;) {
    uint64_t Next = guest::truncateToXLen(Address + Done);
    unsigned Part = std::min<uint64_t>(Size - Done, PageSize - Next % PageSize);
    const Bytes *Copy =
        Aliased ? nullptr : getCopy(Next / PageSize, Caches[Id]);
    if (Copy)
      std::copy_n(&(*Copy)[Next % PageSize], Part, Data + Done);
    else if (!readFresh(Next, Data + Done, Part))
      return {0, Next};
    Done += Part;
  }
  return Result;
}
