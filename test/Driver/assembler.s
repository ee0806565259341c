# The flag reaches the assembler.

# RUN: clang -Werror -mcrypto-ext -c %s -o - | llvm-objdump -d - | FileCheck %s
# RUN: not clang -mcrypto-ext=pax -c %s -o /dev/null 2>&1 \
# RUN:   | FileCheck %s --check-prefix=PAX

cx.mulmod a0, a1, a2
# CHECK: cx.mulmod a0, a1, a2
# PAX: error: instruction requires the following: 'XCryptMulMod'
