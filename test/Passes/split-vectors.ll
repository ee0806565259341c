; A gather is as many loads, if it reads every lane.

; RUN: %opt -mattr=+xcrypt,+v -passes=xcrypt-normalize -S %s | FileCheck %s

@T = external constant [256 x i32]

; CHECK-LABEL: @every_lane(
; CHECK-COUNT-2: load i32, ptr {{.*}}, align 4
define <2 x i32> @every_lane(<2 x i64> %i) {
  %p = getelementptr i32, ptr @T, <2 x i64> %i
  %v = call <2 x i32> @llvm.masked.gather(<2 x ptr> align 4 %p, <2 x i1> splat (i1 true), <2 x i32> poison)
  ret <2 x i32> %v
}

; CHECK-LABEL: @no_lane(
; CHECK-NOT: load
; CHECK: ret
define <2 x i32> @no_lane(<2 x ptr> %p) {
  %v = call <2 x i32> @llvm.masked.gather(<2 x ptr> align 4 %p, <2 x i1> zeroinitializer, <2 x i32> splat (i32 -1))
  ret <2 x i32> %v
}
