; -xcrypt-mark-regions describes blocks and loops, with or without XCrypt.

; RUN: llc -mtriple=riscv64 -xcrypt-mark-regions < %s | FileCheck %s
; RUN: llc -mtriple=riscv64 -mattr=+xcrypt -xcrypt-mark-regions < %s | FileCheck %s
; RUN: llc -mtriple=riscv64 -mattr=+xcrypt < %s | FileCheck %s --check-prefix=OFF
; OFF-NOT: xcrypt-

; CHECK-LABEL: nest:
; CHECK:      # xcrypt-function
; CHECK-SAME: "has_lost_loop":false
; CHECK-SAME: "header":[[#OUTER:]],{{[^}]*}}"parent":null,{{[^}]*}}"strides":[96],"tags":[],"trip_count":0}
; CHECK-SAME: "parent":[[#OUTER]],{{[^}]*}}"strides":[8],"tags":[],"trip_count":12}
; CHECK:      # xcrypt-block [[#OUTER]]
define void @nest(ptr %rows, i64 %count) {
entry:
  br label %outer
outer:
  %row = phi i64 [ 0, %entry ], [ %next.row, %latch ]
  br label %inner
inner:
  %column = phi i64 [ 0, %outer ], [ %next.column, %inner ]
  %address = getelementptr [12 x i64], ptr %rows, i64 %row, i64 %column
  store i64 %row, ptr %address
  %next.column = add i64 %column, 1
  %row.done = icmp eq i64 %next.column, 12
  br i1 %row.done, label %latch, label %inner
latch:
  %next.row = add i64 %row, 1
  %done = icmp eq i64 %next.row, %count
  br i1 %done, label %exit, label %outer
exit:
  ret void
}

; CHECK-LABEL: heavier_arm:
; CHECK:      "number":1,"steady":true
; CHECK-SAME: "body":{"file":"","has_choice":true
define void @heavier_arm(ptr %p, i1 %condition) {
entry:
  br i1 %condition, label %arm, label %exit
arm:
  store volatile i64 1, ptr %p
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: unlikely_arm:
; CHECK:      "steady":false
; CHECK-SAME: "body":{"file":"","has_choice":false
define void @unlikely_arm(ptr %p, i1 %condition) {
entry:
  br i1 %condition, label %arm, label %exit, !prof !{!"branch_weights", i32 1, i32 2000}
arm:
  store volatile i64 1, ptr %p
  br label %exit
exit:
  ret void
}
