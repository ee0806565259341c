# What only RV64 has. A 64-bit product takes 7 cycles on the wide cores, and
# both of the multipliers that a 32-bit one could use (Burke et al., table 2).
# The formulas are those of units.s.

# DEFINE: %{mca} = llvm-mca -iterations=1024 -all-views=false -summary-view %s
# DEFINE: %{narrow} = FileCheck %s -D#N=1024 -D#FILL=1 -D#LOAD=1 -D#MUL64=3
# DEFINE: %{wide} = FileCheck %s -D#N=1024 -D#FILL=3 -D#LOAD=3 -D#MUL64=7
# RUN: %{mca} -mcpu=cx-1w       | %{narrow} -D#SAVED=0 -D#MUL32=3 -D#MULS=1 -D#SLOTS=1
# RUN: %{mca} -mcpu=cx-2w       | %{narrow} -D#SAVED=0 -D#MUL32=3 -D#MULS=1 -D#SLOTS=1
# RUN: %{mca} -mcpu=cx-4w-base  | %{wide} -D#SAVED=0 -D#MUL32=7 -D#MULS=1 -D#SLOTS=1
# RUN: %{mca} -mcpu=cx-4w       | %{wide} -D#SAVED=0 -D#MUL32=4 -D#MULS=2 -D#SLOTS=2
# RUN: %{mca} -mcpu=cx-4w-plus  | %{wide} -D#SAVED=1 -D#MUL32=4 -D#MULS=2 -D#SLOTS=2
# RUN: %{mca} -mcpu=cx-8w-plus  | %{wide} -D#SAVED=1 -D#MUL32=4 -D#MULS=4 -D#SLOTS=2
# RUN: %{mca} -mcpu=cx-dataflow | %{wide} -D#SAVED=1 -D#MUL32=4 -D#MULS=1024 -D#SLOTS=1

# LLVM-MCA-BEGIN single-cycle
addw a0, a0, a1
roriw a0, a0, 7
cx.rolxw a0, a0, a1, 7
cx.xrolw a0, a0, a1, 7
aes64esm a0, a0, a1
# LLVM-MCA-END
# CHECK: Total Cycles: [[#mul(N, 5) + FILL]]{{$}}

# LLVM-MCA-BEGIN load-and-sboxa
ld a0, 0(a0)
cx.sboxa.d a0, a1, a0, 0, 0, 0
# LLVM-MCA-END
# CHECK: Total Cycles: [[#mul(N, LOAD + LOAD - SAVED) + FILL]]{{$}}

# LLVM-MCA-BEGIN mulw-latency
mulw a0, a0, a1
# LLVM-MCA-END
# CHECK: Total Cycles: [[#mul(N, MUL32) + FILL]]{{$}}

# LLVM-MCA-BEGIN mul-latency
mul a0, a0, a1
# LLVM-MCA-END
# CHECK: Total Cycles: [[#mul(N, MUL64) + FILL]]{{$}}

# LLVM-MCA-BEGIN mulw-units
mulw a0, a1, a2
# LLVM-MCA-END
# CHECK: Total Cycles: [[#div(N, MULS) - 1 + MUL32 + FILL]]{{$}}

# LLVM-MCA-BEGIN mul-units
mul a0, a1, a2
# LLVM-MCA-END
# CHECK: Total Cycles: [[#mul(div(N, MULS) - 1, SLOTS) + MUL64 + FILL]]{{$}}
