# The narrow cores issue in order, but let instructions finish out of order.
# Each total includes one cycle to empty the pipeline.

# DEFINE: %{mca} = llvm-mca -iterations=100 -all-views=false -summary-view %s
# RUN: %{mca} -mcpu=cx-1w | FileCheck %s --check-prefixes=CHECK,ONE
# RUN: %{mca} -mcpu=cx-2w | FileCheck %s --check-prefixes=CHECK,TWO
# RUN: %{mca} -mtriple=riscv32 -mcpu=cx-1w-rv32 | FileCheck %s --check-prefixes=CHECK,ONE
# RUN: %{mca} -mtriple=riscv32 -mcpu=cx-2w-rv32 | FileCheck %s --check-prefixes=CHECK,TWO

# Independent work fills the 3 cycles of a multiply.
# LLVM-MCA-BEGIN overlapped
mul a0, a0, a1
add a2, a3, a4
add a5, a3, a4
# LLVM-MCA-END
# CHECK: Total Cycles: 301{{$}}

# Nothing passes the add that waits for the product. On two slots the next
# multiply issues beside it.
# LLVM-MCA-BEGIN stalled
mul a0, a3, a4
add a2, a0, a0
# LLVM-MCA-END
# ONE: Total Cycles: 401{{$}}
# TWO: Total Cycles: 302{{$}}

# LLVM-MCA-BEGIN wipe
cx.ptlclr
# LLVM-MCA-END
# CHECK: Total Cycles: 25601{{$}}
