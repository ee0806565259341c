# A core's name gives the register width, unless a triple contradicts it.

# RUN: llvm-mca -mcpu=cx-4w-rv32 %s | FileCheck %s -D#MUL=4
# RUN: llvm-mca -mcpu=cx-4w %s | FileCheck %s -D#MUL=7
# CHECK: 1 [[#MUL]] {{.*}} mul a0, a0, a1

# RUN: not llvm-mca -mtriple=riscv32 -mcpu=cx-1w %s 2>&1 | FileCheck %s --check-prefix=RV32
# RUN: not llvm-mca -march=riscv32 -mcpu=cx-1w %s 2>&1 | FileCheck %s --check-prefix=RV32
# RV32: error: cpu 'cx-1w' is for riscv64, but the target is riscv32
# RV32-NEXT: note: did you mean -mcpu=cx-1w-rv32?

# RUN: not llvm-mca -mtriple=riscv64 -mcpu=cx-1w-rv32 %s 2>&1 | FileCheck %s --check-prefix=RV64
# RV64: error: cpu 'cx-1w-rv32' is for riscv32, but the target is riscv64

# RUN: not llvm-mca %s 2>&1 | FileCheck %s --check-prefix=NONE
# NONE: error: the host has no riscv64 cpu; name one with -mcpu

# The other tools refuse a core of the other width without crashing.
# RUN: not llvm-mc -triple=riscv64 -mcpu=cx-1w-rv32 %s 2>&1 | FileCheck %s --check-prefix=MC
# RUN: echo 'define void @f() { ret void }' | not llc -mtriple=riscv64 -mcpu=cx-1w-rv32 2>&1 \
# RUN:   | FileCheck %s --check-prefix=MC
# MC: RV64 target requires an RV64 CPU
# MC-NOT: Stack dump

mul a0, a0, a1
