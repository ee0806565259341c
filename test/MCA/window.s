# The window of each out-of-order core, to the instruction.
#
# cx.ptlclr stays at the head of the window for 256 cycles. A division in the
# window's last place runs in its shadow, and the total is that of cx.ptlclr
# alone, 256 + 3. One place further back, the division enters only as cx.ptlclr
# retires, and adds its 12 cycles and 2 to pass down the pipeline.

# DEFINE: %{core} =
# DEFINE: %{window} =
# DEFINE: %{mca} = llvm-mca -iterations=1 -all-views=false -summary-view
# DEFINE: %{rv64} = %{mca} -mcpu=%{core}
# DEFINE: %{rv32} = %{mca} -mtriple=riscv32 -mcpu=%{core}-rv32
# DEFINE: %{check} = sed s/PLACE/%{window}/ %s > %t.in && sed s/PLACE/%{window}+1/ %s > %t.out && \
# DEFINE:   %{rv64} %t.in | FileCheck %s --check-prefix=INSIDE && \
# DEFINE:   %{rv32} %t.in | FileCheck %s --check-prefix=INSIDE && \
# DEFINE:   %{rv64} %t.out | FileCheck %s --check-prefix=OUTSIDE && \
# DEFINE:   %{rv32} %t.out | FileCheck %s --check-prefix=OUTSIDE

# REDEFINE: %{window} = 128
# REDEFINE: %{core} = cx-4w
# RUN: %{check}
# REDEFINE: %{core} = cx-4w-plus
# RUN: %{check}

# REDEFINE: %{window} = 256
# REDEFINE: %{core} = cx-4w-base
# RUN: %{check}
# REDEFINE: %{core} = cx-8w-plus
# RUN: %{check}

# REDEFINE: %{window} = 4096
# REDEFINE: %{core} = cx-dataflow
# RUN: %{check}

cx.ptlclr
.rept PLACE - 2
add a0, a1, a2
.endr
divu a0, a1, a2

# INSIDE: Total Cycles: 259{{$}}
# OUTSIDE: Total Cycles: 273{{$}}
