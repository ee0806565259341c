//===- SBoxes.cpp - Memory as S-box lookups see it ------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SBoxes.h"
#include <algorithm>
#include <atomic>

using namespace xcrypt;
using guest::PageSize;

static std::atomic<uint64_t> MappingChanges;

void SBoxes::noteMappingChange() { ++MappingChanges; }

bool SBoxes::isReadable(uint64_t Page) {
  std::optional<uint64_t> &Known = ReadablePages[Page % ReadablePages.size()];
  if (Known != Page && guest::isReadable(Page * PageSize))
    Known = Page;
  return Known == Page;
}

bool SBoxes::refresh(PageCopy &Copy) {
  return isReadable(Copy.Page) &&
         guest::read(Copy.Page * PageSize, Copy.Bytes.data(), PageSize);
}

void SBoxes::sync(unsigned Id) {
  auto &List = Copies[Id];
  List.resize(std::min(List.size(), MaxCopiesAfterSync));
  List.erase(std::remove_if(List.begin(), List.end(),
                            [&](auto &Copy) { return !refresh(*Copy); }),
             List.end());
}

void SBoxes::syncAll() {
  if (uint64_t Changes = MappingChanges; Changes != SeenMappingChanges) {
    SeenMappingChanges = Changes;
    ReadablePages = {};
  }
  for (unsigned Id = 0; Id != Copies.size(); ++Id)
    sync(Id);
}

const SBoxes::PageCopy *SBoxes::getCopy(uint64_t Page, unsigned Id) {
  auto &List = Copies[Id];
  auto Found = std::find_if(List.begin(), List.end(),
                            [&](auto &Copy) { return Copy->Page == Page; });
  if (Found == List.end()) {
    auto Copy = std::make_unique<PageCopy>();
    Copy->Page = Page;
    if (!refresh(*Copy))
      return nullptr;
    if (List.size() == MaxCopies)
      List.pop_back();
    Found = List.insert(List.end(), std::move(Copy));
  }
  std::rotate(List.begin(), Found, Found + 1);
  return List.front().get();
}

bool SBoxes::readWithinPage(uint64_t Address, uint8_t *Data, unsigned Size,
                            unsigned Id, bool Aliased) {
  if (Aliased)
    return isReadable(Address / PageSize) && guest::read(Address, Data, Size);
  const PageCopy *Copy = getCopy(Address / PageSize, Id);
  if (Copy)
    std::copy_n(&Copy->Bytes[Address % PageSize], Size, Data);
  return Copy;
}

Load SBoxes::load(uint64_t Address, unsigned Size, unsigned Id, bool Aliased) {
  if (MappingChanges != SeenMappingChanges)
    syncAll();

  Load Result;
  auto *Data = reinterpret_cast<uint8_t *>(&Result.Value);
  for (unsigned Done = 0; Done != Size;) {
    uint64_t Next = guest::truncateToXLen(Address + Done);
    unsigned Part = std::min<uint64_t>(Size - Done, PageSize - Next % PageSize);
    if (!readWithinPage(Next, Data + Done, Part, Id, Aliased))
      return {0, Next};
    Done += Part;
  }
  return Result;
}
