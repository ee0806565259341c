# On RV32, mul is the 32-bit multiply. The formulas are those of units.s.

# DEFINE: %{mca} = llvm-mca -mtriple=riscv32 -iterations=1024 -all-views=false -summary-view %s
# DEFINE: %{expect} = FileCheck %s -D#N=1024
# RUN: %{mca} -mcpu=cx-1w-rv32       | %{expect} -D#FILL=1 -D#MUL=3 -D#MULS=1
# RUN: %{mca} -mcpu=cx-2w-rv32       | %{expect} -D#FILL=1 -D#MUL=3 -D#MULS=1
# RUN: %{mca} -mcpu=cx-4w-base-rv32  | %{expect} -D#FILL=3 -D#MUL=7 -D#MULS=1
# RUN: %{mca} -mcpu=cx-4w-rv32       | %{expect} -D#FILL=3 -D#MUL=4 -D#MULS=2
# RUN: %{mca} -mcpu=cx-4w-plus-rv32  | %{expect} -D#FILL=3 -D#MUL=4 -D#MULS=2
# RUN: %{mca} -mcpu=cx-8w-plus-rv32  | %{expect} -D#FILL=3 -D#MUL=4 -D#MULS=4
# RUN: %{mca} -mcpu=cx-dataflow-rv32 | %{expect} -D#FILL=3 -D#MUL=4 -D#MULS=1024

# LLVM-MCA-BEGIN latency
mul a0, a0, a1
aes32esmi a0, a0, a1, 0
# LLVM-MCA-END
# CHECK: Total Cycles: [[#mul(N, MUL + 1) + FILL]]{{$}}

# LLVM-MCA-BEGIN units
mul a0, a1, a2
# LLVM-MCA-END
# CHECK: Total Cycles: [[#div(N, MULS) - 1 + MUL + FILL]]{{$}}
