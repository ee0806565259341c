# The out-of-order cores issue no more than their width, even when more
# instructions are ready and have a unit each.
#
# Sixteen single-cycle instructions become ready together as the division ends.
# The units alone would start them in 2 cycles on four-wide cores and 1 on the
# eight-wide one. The total is 12 + 16 / width + 3 to fill and empty the pipeline.

# DEFINE: %{mca} = llvm-mca -iterations=1 -all-views=false -summary-view %s
# DEFINE: %{mca32} = %{mca} -mtriple=riscv32
# RUN: %{mca} -mcpu=cx-4w-base | FileCheck %s -D#WIDTH=4
# RUN: %{mca32} -mcpu=cx-4w-base-rv32 | FileCheck %s -D#WIDTH=4
# RUN: %{mca} -mcpu=cx-4w | FileCheck %s -D#WIDTH=4
# RUN: %{mca32} -mcpu=cx-4w-rv32 | FileCheck %s -D#WIDTH=4
# RUN: %{mca} -mcpu=cx-4w-plus | FileCheck %s -D#WIDTH=4
# RUN: %{mca32} -mcpu=cx-4w-plus-rv32 | FileCheck %s -D#WIDTH=4
# RUN: %{mca} -mcpu=cx-8w-plus | FileCheck %s -D#WIDTH=8
# RUN: %{mca32} -mcpu=cx-8w-plus-rv32 | FileCheck %s -D#WIDTH=8

divu a0, a1, a2
.rept 4
add a1, a0, a0
xor a2, a0, a0
rori a3, a0, 7
sw a0, 0(sp)
.endr

# CHECK: Total Cycles: [[#12 + div(16, WIDTH) + 3]]{{$}}
