# Zks and Zvkned run on the single-cycle unit of Zkn. The formulas are those of
# units.s.

# DEFINE: %{mca} = llvm-mca -iterations=1024 -all-views=false -summary-view
# DEFINE: %{expect} = FileCheck %s -D#N=1024
# RUN: split-file %s %t
# RUN: %{mca} %t/scalar.s -mcpu=cx-1w       | %{expect} -D#FILL=1
# RUN: %{mca} %t/scalar.s -mcpu=cx-2w       | %{expect} -D#FILL=1
# RUN: %{mca} %t/scalar.s -mcpu=cx-4w       | %{expect} -D#FILL=3
# RUN: %{mca} %t/scalar.s -mcpu=cx-4w-rv32  | %{expect} -D#FILL=3
# RUN: %{mca} %t/scalar.s -mcpu=cx-8w-plus  | %{expect} -D#FILL=3
# RUN: llvm-mca %t/vector.s -mcpu=cx-1w-128 | FileCheck %s --check-prefix=VECTOR
# RUN: llvm-mca %t/vector.s -mcpu=cx-1w-128-rv32 | FileCheck %s --check-prefix=VECTOR
# RUN: not llvm-mca %t/vector.s -mcpu=cx-1w -mattr=+v,+zvkned,+zvkb 2>&1 \
# RUN:   | FileCheck %s --check-prefix=NONE
# NONE: error: found an unsupported instruction

#--- scalar.s
# LLVM-MCA-BEGIN latency
sm4ed a0, a0, a1, 0
sm4ks a0, a0, a1, 3
sm3p0 a0, a0
sm3p1 a0, a0
# LLVM-MCA-END
# CHECK: Total Cycles: [[#mul(N, 4) + FILL]]{{$}}

# LLVM-MCA-BEGIN shared-unit
sm4ed a0, a1, a1, 0
sm4ks a2, a1, a1, 3
sm3p0 a3, a1
sha256sig0 a4, a1
# LLVM-MCA-END
# CHECK: Total Cycles: [[#mul(N, 4) + FILL]]{{$}}

#--- vector.s
vsetivli zero, 4, e32, m1, ta, ma
vaesz.vs v1, v2
vaesem.vv v1, v2
vaesef.vs v1, v2
vaesdm.vs v1, v2
vaesdf.vv v1, v2
vaeskf1.vi v3, v1, 1
vaeskf2.vi v1, v3, 2
vror.vi v1, v1, 8
vrev8.v v1, v1
# VECTOR: Total Cycles: 1001{{$}}
# VECTOR: [[ZKN:\[[0-9]+\]]] - CX_1W_128_{{32|64}}Zkn
# VECTOR: Resource pressure per iteration:
# VECTOR-NEXT: [[ZKN]]{{ *$}}
# VECTOR-NEXT: 7.00{{ *$}}
