// IDEA. Each of the eight rounds has six subkeys, and the output transformation four.

func.func private @layout() -> (index, i1) {
  %words = arith.constant 2 : index
  %big_endian = arith.constant true
  return %words, %big_endian : index, i1
}

func.func private @subkeys(%context: memref<512xi8>, %inverse: i1) -> memref<9x6xi16> {
  %offset = call @keys_offset(%inverse) : (i1) -> index
  %keys = memref.view %context[%offset][] : memref<512xi8> to memref<9x6xi16>
  return %keys : memref<9x6xi16>
}

func.func private @halves(%x: i32) -> (i16, i16) {
  %c16 = arith.constant 16 : i32
  %shifted = arith.shrui %x, %c16 : i32
  %high = arith.trunci %shifted : i32 to i16
  %low = arith.trunci %x : i32 to i16
  return %high, %low : i16, i16
}

func.func private @join(%high: i16, %low: i16) -> i32 {
  %c16 = arith.constant 16 : i32
  %wide_high = arith.extui %high : i16 to i32
  %wide_low = arith.extui %low : i16 to i32
  %shifted = arith.shli %wide_high, %c16 : i32
  %x = arith.ori %shifted, %wide_low : i32
  return %x : i32
}

// The product modulo 65537, with 0 standing for 65536. As 65536 is -1, the product is its low half
// less its high half.
func.func private @multiply(%a: i16, %b: i16) -> i16 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i16
  %wide_a = arith.extui %a : i16 to i32
  %wide_b = arith.extui %b : i16 to i32
  %product = arith.muli %wide_a, %wide_b : i32
  %is_zero = arith.cmpi eq, %product, %zero : i32
  %result = scf.if %is_zero -> i16 {
    %less_a = arith.subi %one, %a : i16
    %less_both = arith.subi %less_a, %b : i16
    scf.yield %less_both : i16
  } else {
    %high, %low = func.call @halves(%product) : (i32) -> (i16, i16)
    %difference = arith.subi %low, %high : i16
    %borrows = arith.cmpi ult, %low, %high : i16
    %borrow = arith.extui %borrows : i1 to i16
    %reduced = arith.addi %difference, %borrow : i16
    scf.yield %reduced : i16
  }
  return %result : i16
}

// How a round begins, and all of the output transformation.
func.func private @transform(%keys: memref<9x6xi16>, %round: index, %a: i16, %b: i16, %c: i16,
                             %d: i16) -> (i16, i16, i16, i16) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %z0 = memref.load %keys[%round, %c0] : memref<9x6xi16>
  %z1 = memref.load %keys[%round, %c1] : memref<9x6xi16>
  %z2 = memref.load %keys[%round, %c2] : memref<9x6xi16>
  %z3 = memref.load %keys[%round, %c3] : memref<9x6xi16>
  %y0 = call @multiply(%a, %z0) : (i16, i16) -> i16
  %y1 = arith.addi %b, %z1 : i16
  %y2 = arith.addi %c, %z2 : i16
  %y3 = call @multiply(%d, %z3) : (i16, i16) -> i16
  return %y0, %y1, %y2, %y3 : i16, i16, i16, i16
}

func.func private @round(%keys: memref<9x6xi16>, %round: index, %x0: i16, %x1: i16, %x2: i16,
                         %x3: i16) -> (i16, i16, i16, i16) {
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %a, %b, %c, %d = call @transform(%keys, %round, %x0, %x1, %x2, %x3)
    : (memref<9x6xi16>, index, i16, i16, i16, i16) -> (i16, i16, i16, i16)
  %z4 = memref.load %keys[%round, %c4] : memref<9x6xi16>
  %z5 = memref.load %keys[%round, %c5] : memref<9x6xi16>
  %ac = arith.xori %a, %c : i16
  %bd = arith.xori %b, %d : i16
  %s = call @multiply(%ac, %z4) : (i16, i16) -> i16
  %sum = arith.addi %s, %bd : i16
  %t = call @multiply(%sum, %z5) : (i16, i16) -> i16
  %u = arith.addi %s, %t : i16
  %y0 = arith.xori %a, %t : i16
  %y1 = arith.xori %c, %t : i16
  %y2 = arith.xori %b, %u : i16
  %y3 = arith.xori %d, %u : i16
  return %y0, %y1, %y2, %y3 : i16, i16, i16, i16
}

func.func private @crypt(%context: memref<512xi8>, %x: memref<4xi32>, %inverse: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %keys = call @subkeys(%context, %inverse) : (memref<512xi8>, i1) -> memref<9x6xi16>
  %x0 = memref.load %x[%c0] : memref<4xi32>
  %x1 = memref.load %x[%c1] : memref<4xi32>
  %left:2 = call @halves(%x0) : (i32) -> (i16, i16)
  %right:2 = call @halves(%x1) : (i32) -> (i16, i16)
  %s:4 = scf.for %round = %c0 to %c8 step %c1
      iter_args(%a = %left#0, %b = %left#1, %c = %right#0, %d = %right#1) -> (i16, i16, i16, i16) {
    %next:4 = func.call @round(%keys, %round, %a, %b, %c, %d)
      : (memref<9x6xi16>, index, i16, i16, i16, i16) -> (i16, i16, i16, i16)
    scf.yield %next#0, %next#1, %next#2, %next#3 : i16, i16, i16, i16
  }
  %y:4 = call @transform(%keys, %c8, %s#0, %s#2, %s#1, %s#3)
    : (memref<9x6xi16>, index, i16, i16, i16, i16) -> (i16, i16, i16, i16)
  %y0 = call @join(%y#0, %y#1) : (i16, i16) -> i32
  %y1 = call @join(%y#2, %y#3) : (i16, i16) -> i32
  memref.store %y0, %x[%c0] : memref<4xi32>
  memref.store %y1, %x[%c1] : memref<4xi32>
  return
}

// x to the power 65535, which is its inverse by Fermat's little theorem.
func.func private @invert(%x: i16) -> i16 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c15 = arith.constant 15 : index
  %inverse = scf.for %i = %c0 to %c15 step %c1 iter_args(%power = %x) -> i16 {
    %square = func.call @multiply(%power, %power) : (i16, i16) -> i16
    %next = func.call @multiply(%square, %x) : (i16, i16) -> i16
    scf.yield %next : i16
  }
  return %inverse : i16
}

// Subkey %n. Each eight subkeys are the key, rotated left by a further 25 bits.
func.func private @subkey(%key: i128, %n: index) -> i16 {
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %c25 = arith.constant 25 : index
  %c112 = arith.constant 112 : i128
  %c127 = arith.constant 127 : i128
  %c128 = arith.constant 128 : i128
  %eights = arith.divui %n, %c8 : index
  %by_eights = arith.muli %eights, %c25 : index
  %by_words = arith.muli %n, %c16 : index
  %sum = arith.addi %by_eights, %by_words : index
  %amount = arith.index_castui %sum : index to i128
  %negated = arith.subi %c128, %amount : i128
  %left = arith.andi %amount, %c127 : i128
  %right = arith.andi %negated, %c127 : i128
  %high = arith.shli %key, %left : i128
  %low = arith.shrui %key, %right : i128
  %rotated = arith.ori %high, %low : i128
  %top = arith.shrui %rotated, %c112 : i128
  %subkey = arith.trunci %top : i128 to i16
  return %subkey : i16
}

func.func @cipher_setkey(%context: memref<512xi8>, %key: memref<?xi8>)
    attributes {llvm.emit_c_interface} {
  %false = arith.constant false
  %true = arith.constant true
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  %c7 = arith.constant 7 : index
  %c8 = arith.constant 8 : index
  %c9 = arith.constant 9 : index
  %c16 = arith.constant 16 : index
  %zero = arith.constant 0 : i16
  %empty = arith.constant 0 : i128
  %eight = arith.constant 8 : i128
  %forward = call @subkeys(%context, %false) : (memref<512xi8>, i1) -> memref<9x6xi16>
  %backward = call @subkeys(%context, %true) : (memref<512xi8>, i1) -> memref<9x6xi16>

  %whole = scf.for %i = %c0 to %c16 step %c1 iter_args(%bytes = %empty) -> i128 {
    %byte = memref.load %key[%i] : memref<?xi8>
    %wide = arith.extui %byte : i8 to i128
    %shifted = arith.shli %bytes, %eight : i128
    %joined = arith.ori %shifted, %wide : i128
    scf.yield %joined : i128
  }
  scf.for %round = %c0 to %c9 step %c1 {
    %first = arith.muli %round, %c6 : index
    scf.for %i = %c0 to %c6 step %c1 {
      %n = arith.addi %first, %i : index
      %z = func.call @subkey(%whole, %n) : (i128, index) -> i16
      memref.store %z, %forward[%round, %i] : memref<9x6xi16>
    }
  }

  scf.for %round = %c0 to %c9 step %c1 {
    %mirror = arith.subi %c8, %round : index
    scf.for %i = %c0 to %c4 step %c3 {
      %z = memref.load %forward[%mirror, %i] : memref<9x6xi16>
      %inverse = func.call @invert(%z) : (i16) -> i16
      memref.store %inverse, %backward[%round, %i] : memref<9x6xi16>
    }
    // The added subkeys change places, except at the two ends.
    %phase = arith.remui %round, %c8 : index
    %is_end = arith.cmpi eq, %phase, %c0 : index
    scf.for %i = %c1 to %c3 step %c1 {
      %other = arith.subi %c3, %i : index
      %j = arith.select %is_end, %i, %other : index
      %z = memref.load %forward[%mirror, %j] : memref<9x6xi16>
      %negated = arith.subi %zero, %z : i16
      memref.store %negated, %backward[%round, %i] : memref<9x6xi16>
    }
  }
  scf.for %round = %c0 to %c8 step %c1 {
    %mirror = arith.subi %c7, %round : index
    scf.for %i = %c4 to %c6 step %c1 {
      %z = memref.load %forward[%mirror, %i] : memref<9x6xi16>
      memref.store %z, %backward[%round, %i] : memref<9x6xi16>
    }
  }
  return
}
