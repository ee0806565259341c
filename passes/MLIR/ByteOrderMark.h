//===- ByteOrderMark.h - Input as editors save it ---------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// MLIR's lexer takes the mark for an "unexpected character", which no editor
// shows.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_MLIR_BYTEORDERMARK_H
#define XCRYPT_MLIR_BYTEORDERMARK_H

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"

namespace mlir::xcrypt {

/// A view of \p File after any byte order mark. Null, with an error printed, if
/// the mark is that of UTF-16.
inline std::unique_ptr<llvm::MemoryBuffer>
skipByteOrderMark(const llvm::MemoryBuffer &File) {
  llvm::StringRef Text = File.getBuffer(), Name = File.getBufferIdentifier();
  if (llvm::hasUTF16ByteOrderMark({Text.data(), Text.size()})) {
    llvm::WithColor::error(llvm::errs(), Name)
        << "the file is in UTF-16; save it as UTF-8\n";
    return nullptr;
  }
  Text.consume_front("\xef\xbb\xbf");
  return llvm::MemoryBuffer::getMemBuffer(Text, Name);
}

} // namespace mlir::xcrypt

#endif // XCRYPT_MLIR_BYTEORDERMARK_H
