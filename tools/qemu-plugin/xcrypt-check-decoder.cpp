//===- xcrypt-check-decoder.cpp - The decoder against LLVM's --------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// For the tests: xcrypt-check-decoder XLEN FEATURES BITS tries 2^BITS of the
// 2^27 words of custom-0 to custom-3. It prints those that only one of the
// plugin and LLVM's disassembler accepts, and then how many both do.
//
//===----------------------------------------------------------------------===//

#include "Decode.h"
#include "llvm-c/Disassembler.h"
#include "llvm-c/Target.h"
#include <cstdio>
#include <string>

int main(int Argc, char **Argv) {
  if (Argc != 4) {
    std::fputs("usage: xcrypt-check-decoder XLEN FEATURES BITS\n", stderr);
    return 2;
  }
  unsigned XLen = std::stoul(Argv[1]), Bits = std::stoul(Argv[3]);
  LLVMInitializeRISCVTargetInfo();
  LLVMInitializeRISCVTargetMC();
  LLVMInitializeRISCVDisassembler();
  LLVMDisasmContextRef Disassembler =
      LLVMCreateDisasmCPUFeatures(XLen == 32 ? "riscv32" : "riscv64", "",
                                  Argv[2], nullptr, 0, nullptr, nullptr);

  constexpr uint32_t Opcodes[] = {0x0b, 0x2b, 0x5b, 0x7b};
  constexpr unsigned MaxReports = 20;
  unsigned Accepted = 0, Disputed = 0;
  for (uint32_t I = 0; I >> Bits == 0 && Disputed != MaxReports; ++I) {
    // An odd factor scatters the words and repeats none.
    uint32_t Word = (I >> 2) * 0x9e3779b1 << 7 | Opcodes[I % 4];
    char Text[64];
    bool ByLLVM =
        LLVMDisasmInstruction(Disassembler, reinterpret_cast<uint8_t *>(&Word),
                              sizeof Word, 0, Text, sizeof Text);
    if (ByLLVM == xcrypt::decode(Word, XLen).has_value()) {
      Accepted += ByLLVM;
    } else {
      ++Disputed;
      std::printf("%08x only by %s\n", Word, ByLLVM ? "LLVM" : "the plugin");
    }
  }
  std::printf("%u\n", Accepted);
  LLVMDisasmDispose(Disassembler);
  return Disputed != 0;
}
