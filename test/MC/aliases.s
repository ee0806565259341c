# A right rotate is assembled as a left one.

# RUN: llvm-mc -triple=riscv32 -mattr=+xcryptrot %s | FileCheck %s -D#XLEN=32
# RUN: llvm-mc -triple=riscv64 -mattr=+xcryptrot --defsym=RV64=1 %s \
# RUN:   | FileCheck %s -D#XLEN=64 --check-prefixes=CHECK,RV64

cx.rorx a0, a1, a2, 5
# CHECK: cx.rolx a0, a1, a2, [[#XLEN-5]]{{$}}
cx.rorx a0, a1, a2, 0
# CHECK: cx.rolx a0, a1, a2, 0{{$}}

# An immediate may be any constant expression.
.equ COUNT, 3
cx.rorx a0, a1, a2, 2 * COUNT + 1
# CHECK: cx.rolx a0, a1, a2, [[#XLEN-7]]{{$}}

.ifdef RV64
cx.rorxw a0, a1, a2, 5
# RV64: cx.rolxw a0, a1, a2, 27{{$}}
cx.rorxw a0, a1, a2, 0
# RV64: cx.rolxw a0, a1, a2, 0{{$}}
.endif
