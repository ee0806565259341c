# The vector forms, each field told apart from its neighbours.

# DEFINE: %{mc} = llvm-mc -mattr=+xcryptvptlu,+xcryptptlux %s
# RUN: %{mc} -triple=riscv32 -show-encoding \
# RUN:   | FileCheck %s --check-prefixes=CHECK,BYTES
# RUN: %{mc} -triple=riscv64 -filetype=obj \
# RUN:   | llvm-objdump -d --mattr=+xcryptvptlu,+xcryptptlux --no-print-imm-hex - \
# RUN:   | FileCheck %s
# RUN: not %{mc} -triple=riscv32 --defsym=BAD=1 2>&1 \
# RUN:   | FileCheck %s --check-prefix=BAD --implicit-check-not=error:
# RUN: not llvm-mc -triple=riscv64 -mattr=+xcrypt,+v %s 2>&1 \
# RUN:   | FileCheck %s --check-prefix=SCALAR
# RUN: not llvm-mc -triple=riscv64 -mattr=+xcryptvptlu %s 2>&1 \
# RUN:   | FileCheck %s --check-prefix=UNFUSED

# SCALAR: requires the following: 'XCryptVPTLU'
# UNFUSED-NOT: cx.vptlu v
# UNFUSED: requires the following: 'XCryptPTLUX'

cx.vptlu v1, v2, 1, 1, 0, 0
# CHECK: cx.vptlu v1, v2, 1, 1, 0, 0{{( |$)}}
# BYTES-SAME: encoding: [0xdb,0x00,0x01,0x00]

cx.vptlu v31, v16, 8, 2, 8, 0
# CHECK: cx.vptlu v31, v16, 8, 2, 8, 0{{( |$)}}
# BYTES-SAME: encoding: [0xdb,0x0f,0x08,0xf4]

cx.vptlu v1, v2, 4, 4, 12, 4
# CHECK: cx.vptlu v1, v2, 4, 4, 12, 4{{( |$)}}
# BYTES-SAME: encoding: [0xdb,0x00,0x41,0xba]

cx.vptlu v1, v2, 1, 1, 7, 7
# CHECK: cx.vptlu v1, v2, 1, 1, 7, 7{{( |$)}}
# BYTES-SAME: encoding: [0xdb,0x00,0xf1,0x03]

cx.vptlux v1, v2, v3, 0, 0, 0, 0
# CHECK: cx.vptlux v1, v2, v3, 0, 0, 0, 0{{( |$)}}
# BYTES-SAME: encoding: [0xdb,0x40,0x31,0x00]

cx.vptlux v31, v16, v8, 3, 0, 0, 1
# CHECK: cx.vptlux v31, v16, v8, 3, 0, 0, 1{{( |$)}}
# BYTES-SAME: encoding: [0xdb,0x5f,0x88,0xc0]

cx.vptlux v1, v2, v3, 0, 4, 0, 2
# CHECK: cx.vptlux v1, v2, v3, 0, 4, 0, 2{{( |$)}}
# BYTES-SAME: encoding: [0xdb,0x60,0x31,0x08]

cx.vptlux v1, v2, v3, 1, 3, 2, 3
# CHECK: cx.vptlux v1, v2, v3, 1, 3, 2, 3{{( |$)}}
# BYTES-SAME: encoding: [0xdb,0x70,0x31,0x66]

.ifdef BAD
# BAD: :[[#@LINE+1]]:{{.*}}: error: immediate must be an integer in the range [1, 8]
cx.vptlu v1, v2, 9, 1, 0, 0
# BAD: :[[#@LINE+1]]:{{.*}}: error: immediate must be a power of two in the range [1, 3]
cx.vptlu v1, v2, 5, 4, 0, 0
# BAD: :[[#@LINE+1]]:{{.*}}: error: immediate must be a power of two in the range [1, 4]
cx.vptlu v1, v2, 1, 8, 0, 0
# BAD: :[[#@LINE+1]]:{{.*}}: error: immediate must be an integer in the range [0, 12]
cx.vptlu v1, v2, 4, 4, 13, 0
# BAD: :[[#@LINE+1]]:{{.*}}: error: immediate must be an integer in the range [0, 4]
cx.vptlu v1, v2, 4, 4, 0, 5
# BAD: :[[#@LINE+1]]:{{.*}}: error: immediate must be an integer in the range [0, 3]
cx.vptlux v1, v2, v3, 4, 0, 0, 0
# BAD: :[[#@LINE+1]]:{{.*}}: error: immediate must be an integer in the range [0, 4]
cx.vptlux v1, v2, v3, 0, 5, 0, 0
# BAD: :[[#@LINE+1]]:{{.*}}: error: immediate must be an integer in the range [0, 3]
cx.vptlux v1, v2, v3, 0, 0, 0, 4
# BAD: :[[#@LINE+1]]:{{.*}}: error: invalid operand
cx.vptlu a0, v2, 1, 1, 0, 0
.endif
