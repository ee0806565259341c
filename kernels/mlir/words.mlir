// The bytes and rotations of 32-bit words.

func.func private @rotl(%x: i32, %n: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %c31 = arith.constant 31 : i32
  %negated = arith.subi %c0, %n : i32
  %left = arith.andi %n, %c31 : i32
  %right = arith.andi %negated, %c31 : i32
  %high = arith.shli %x, %left : i32
  %low = arith.shrui %x, %right : i32
  %rotated = arith.ori %high, %low : i32
  return %rotated : i32
}

// Byte %n, counted from the least significant.
func.func private @byte(%x: i32, %n: i32) -> i8 {
  %c8 = arith.constant 8 : i32
  %shift = arith.muli %n, %c8 : i32
  %shifted = arith.shrui %x, %shift : i32
  %byte = arith.trunci %shifted : i32 to i8
  return %byte : i8
}

func.func private @bytes(%x: i32) -> (i8, i8, i8, i8) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %b0 = call @byte(%x, %c0) : (i32, i32) -> i8
  %b1 = call @byte(%x, %c1) : (i32, i32) -> i8
  %b2 = call @byte(%x, %c2) : (i32, i32) -> i8
  %b3 = call @byte(%x, %c3) : (i32, i32) -> i8
  return %b0, %b1, %b2, %b3 : i8, i8, i8, i8
}

func.func private @word(%b0: i8, %b1: i8, %b2: i8, %b3: i8) -> i32 {
  %c8 = arith.constant 8 : i32
  %c16 = arith.constant 16 : i32
  %c24 = arith.constant 24 : i32
  %w0 = arith.extui %b0 : i8 to i32
  %w1 = arith.extui %b1 : i8 to i32
  %w2 = arith.extui %b2 : i8 to i32
  %w3 = arith.extui %b3 : i8 to i32
  %s1 = arith.shli %w1, %c8 : i32
  %s2 = arith.shli %w2, %c16 : i32
  %s3 = arith.shli %w3, %c24 : i32
  %two = arith.ori %w0, %s1 : i32
  %three = arith.ori %two, %s2 : i32
  %four = arith.ori %three, %s3 : i32
  return %four : i32
}

func.func private @swap(%x: i32) -> i32 {
  %b:4 = call @bytes(%x) : (i32) -> (i8, i8, i8, i8)
  %swapped = call @word(%b#3, %b#2, %b#1, %b#0) : (i8, i8, i8, i8) -> i32
  return %swapped : i32
}
