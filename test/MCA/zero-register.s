# llvm-mca describes an opcode from its first instance. An x0 there must not
# hide the operands of later ones: three dependent adds take 3 cycles a pass.

# RUN: llvm-mca -mcpu=cx-4w -iterations=100 -all-views=false -summary-view %s | FileCheck %s

# LLVM-MCA-BEGIN source
addi a1, zero, 100
addi a0, a0, 100
addi a0, a0, 100
addi a0, a0, 100
# LLVM-MCA-END
# CHECK: Total Cycles: 303{{$}}

# LLVM-MCA-BEGIN destination
xori zero, a1, 100
xori a0, a0, 100
xori a0, a0, 100
xori a0, a0, 100
# LLVM-MCA-END
# CHECK: Total Cycles: 303{{$}}
