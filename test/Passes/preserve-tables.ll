; Interrupt handlers hold the tables if a callee may replace them, and functions
; with a region stop being pure.

; RUN: %opt -mattr=+xcryptptlu -passes=xcrypt-preserve-tables -S %s \
; RUN:   | FileCheck %s --implicit-check-not='call {{.*}}@llvm.xcrypt'
; RUN: llc -O0 -mtriple=riscv64 -mattr=+xcryptptlu < %s \
; RUN:   | FileCheck %s --check-prefix=O0

declare void @unknown()

define internal void @leaf() {
  ret void
}

define weak void @replaceable() {
  ret void
}

; CHECK-LABEL: @with_region() #
; CHECK-SAME: [[IMPURE:[0-9]+]]
; CHECK: call i64 @llvm.xcrypt.ptlchk
define void @with_region() memory(none) {
  call i64 @llvm.xcrypt.ptlchk.i64(i64 5, i64 0), !xcrypt.region !{}
  ret void
}

; CHECK-LABEL: @its_caller() #
; CHECK-SAME: [[IMPURE]]
define void @its_caller() memory(none) {
  call void @with_region()
  ret void
}

; CHECK-LABEL: @calls_unknown(
; CHECK: %[[MISSES:.*]] = call i64 @llvm.xcrypt.ptlchk
; CHECK: %[[FREE:.*]] = icmp sgt i64 %[[MISSES]], -1
; CHECK: br i1 %[[FREE]]
; CHECK: call void @llvm.xcrypt.ptltag.i64(i64 [[#0x7c5ca000]], i64 0)
; CHECK: %[[ENTRY:.*]] = call i64 @llvm.xcrypt.ptlu.i64(i64 0, i32 1, i32 8, i32 0, i32 0)
; CHECK: call void @llvm.xcrypt.ptlw.i64(i64 0, i64 %[[ENTRY]], i32 0, i32 8, i32 0)
; CHECK: call void @unknown()
; CHECK: br i1 %[[FREE]]
; CHECK: call void @llvm.xcrypt.ptltag.i64(i64 [[#0x7c5cb000]], i64 0)
; O0-LABEL: calls_unknown:
; O0: cx.ptlw
define void @calls_unknown() "interrupt"="machine" {
  call void @unknown()
  ret void
}

; CHECK-LABEL: @calls_region(
; CHECK-COUNT-5: call {{.*}} @llvm.xcrypt
define void @calls_region() "interrupt"="machine" {
  call void @its_caller()
  ret void
}

; CHECK-LABEL: @calls_replaceable(
; CHECK-COUNT-5: call {{.*}} @llvm.xcrypt
define void @calls_replaceable() "interrupt"="supervisor" {
  call void @replaceable()
  ret void
}

; CHECK-LABEL: @calls_leaf(
define void @calls_leaf() "interrupt"="machine" {
  call void @leaf()
  ret void
}

; CHECK-LABEL: @never_returns(
define void @never_returns() "interrupt"="machine" {
  call void @unknown()
  unreachable
}

; CHECK-LABEL: @calls_routine(
define void @calls_routine() "interrupt"="machine" {
  call i64 @__udivdi3(i64 1, i64 1)
  ret void
}

; CHECK-LABEL: @__udivdi3(
define i64 @__udivdi3(i64 %a, i64 %b) {
  call void @leaf()
  ret i64 %a
}

; CHECK-LABEL: @__umoddi3(
; CHECK-COUNT-5: call {{.*}} @llvm.xcrypt
define i64 @__umoddi3(i64 %a, i64 %b) {
  call void @unknown()
  ret i64 %a
}

; Its builtins then see that the tables are taken.
; CHECK-LABEL: @has_builtins(
; CHECK-COUNT-6: call {{.*}} @llvm.xcrypt
define void @has_builtins() "interrupt"="machine" {
  call i64 @llvm.xcrypt.ptlchk.i64(i64 5, i64 0)
  ret void
}

; CHECK: attributes #[[IMPURE]] = { memory(inaccessiblemem: readwrite)
