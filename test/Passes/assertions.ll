; The passes are built with assertions, though the rest of LLVM is not.

; RUN: not --crash %opt -disable-verify -passes='print<xcrypt-bit-flow>' \
; RUN:   -disable-symbolication -disable-output %s 2>&1 | FileCheck %s

; CHECK: BitFlow.cpp:{{.*}} Assertion {{.*}}a value is used before it is defined
define i32 @invalid(i32 %a) {
  %early = xor i32 %late, 1
  %late = udiv i32 %a, 3
  %both = xor i32 %early, %late
  ret i32 %both
}
