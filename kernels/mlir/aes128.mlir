// AES-128 (FIPS 197). A column of the state is a little-endian word. One table per row holds
// SubBytes and MixColumns together; ShiftRows is the choice of columns.

func.func private @layout() -> (index, i1) {
  %words = arith.constant 4 : index
  %big_endian = arith.constant false
  return %words, %big_endian : index, i1
}

func.func private @round_keys(%context: memref<512xi8>, %inverse: i1) -> memref<11x4xi32> {
  %offset = call @keys_offset(%inverse) : (i1) -> index
  %keys = memref.view %context[%offset][] : memref<512xi8> to memref<11x4xi32>
  return %keys : memref<11x4xi32>
}

// Rows 0 to 3 of columns a, b, c and d; for the inverse cipher, of a, d, c and b.
func.func private @shift_rows(%inverse: i1, %a: i32, %b: i32, %c: i32, %d: i32)
    -> (index, index, index, index) {
  %second = arith.select %inverse, %d, %b : i32
  %fourth = arith.select %inverse, %b, %d : i32
  %of_a:4 = call @bytes(%a) : (i32) -> (i8, i8, i8, i8)
  %of_b:4 = call @bytes(%second) : (i32) -> (i8, i8, i8, i8)
  %of_c:4 = call @bytes(%c) : (i32) -> (i8, i8, i8, i8)
  %of_d:4 = call @bytes(%fourth) : (i32) -> (i8, i8, i8, i8)
  %i0 = arith.index_castui %of_a#0 : i8 to index
  %i1 = arith.index_castui %of_b#1 : i8 to index
  %i2 = arith.index_castui %of_c#2 : i8 to index
  %i3 = arith.index_castui %of_d#3 : i8 to index
  return %i0, %i1, %i2, %i3 : index, index, index, index
}

// One column of a round's output.
func.func private @mix(%inverse: i1, %a: i32, %b: i32, %c: i32, %d: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %te = memref.get_global @te : memref<4x256xi32>
  %td = memref.get_global @td : memref<4x256xi32>
  %t = arith.select %inverse, %td, %te : memref<4x256xi32>
  %i:4 = call @shift_rows(%inverse, %a, %b, %c, %d)
    : (i1, i32, i32, i32, i32) -> (index, index, index, index)
  %t0 = memref.load %t[%c0, %i#0] : memref<4x256xi32>
  %t1 = memref.load %t[%c1, %i#1] : memref<4x256xi32>
  %t2 = memref.load %t[%c2, %i#2] : memref<4x256xi32>
  %t3 = memref.load %t[%c3, %i#3] : memref<4x256xi32>
  %two = arith.xori %t0, %t1 : i32
  %three = arith.xori %two, %t2 : i32
  %four = arith.xori %three, %t3 : i32
  return %four : i32
}

// The same for the last round, which does not mix.
func.func private @substitute(%inverse: i1, %a: i32, %b: i32, %c: i32, %d: i32) -> i32 {
  %forward = memref.get_global @sbox : memref<256xi8>
  %backward = memref.get_global @inverse_sbox : memref<256xi8>
  %s = arith.select %inverse, %backward, %forward : memref<256xi8>
  %i:4 = call @shift_rows(%inverse, %a, %b, %c, %d)
    : (i1, i32, i32, i32, i32) -> (index, index, index, index)
  %s0 = memref.load %s[%i#0] : memref<256xi8>
  %s1 = memref.load %s[%i#1] : memref<256xi8>
  %s2 = memref.load %s[%i#2] : memref<256xi8>
  %s3 = memref.load %s[%i#3] : memref<256xi8>
  %column = call @word(%s0, %s1, %s2, %s3) : (i8, i8, i8, i8) -> i32
  return %column : i32
}

func.func private @add_round_key(%keys: memref<11x4xi32>, %round: index, %a: i32, %b: i32,
                                 %c: i32, %d: i32) -> (i32, i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %k0 = memref.load %keys[%round, %c0] : memref<11x4xi32>
  %k1 = memref.load %keys[%round, %c1] : memref<11x4xi32>
  %k2 = memref.load %keys[%round, %c2] : memref<11x4xi32>
  %k3 = memref.load %keys[%round, %c3] : memref<11x4xi32>
  %y0 = arith.xori %a, %k0 : i32
  %y1 = arith.xori %b, %k1 : i32
  %y2 = arith.xori %c, %k2 : i32
  %y3 = arith.xori %d, %k3 : i32
  return %y0, %y1, %y2, %y3 : i32, i32, i32, i32
}

func.func private @crypt(%context: memref<512xi8>, %x: memref<4xi32>, %inverse: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c10 = arith.constant 10 : index
  %keys = call @round_keys(%context, %inverse) : (memref<512xi8>, i1) -> memref<11x4xi32>
  %x0 = memref.load %x[%c0] : memref<4xi32>
  %x1 = memref.load %x[%c1] : memref<4xi32>
  %x2 = memref.load %x[%c2] : memref<4xi32>
  %x3 = memref.load %x[%c3] : memref<4xi32>
  %first:4 = call @add_round_key(%keys, %c0, %x0, %x1, %x2, %x3)
    : (memref<11x4xi32>, index, i32, i32, i32, i32) -> (i32, i32, i32, i32)

  %s:4 = scf.for %round = %c1 to %c10 step %c1
      iter_args(%a = %first#0, %b = %first#1, %c = %first#2, %d = %first#3)
      -> (i32, i32, i32, i32) {
    %m0 = func.call @mix(%inverse, %a, %b, %c, %d) : (i1, i32, i32, i32, i32) -> i32
    %m1 = func.call @mix(%inverse, %b, %c, %d, %a) : (i1, i32, i32, i32, i32) -> i32
    %m2 = func.call @mix(%inverse, %c, %d, %a, %b) : (i1, i32, i32, i32, i32) -> i32
    %m3 = func.call @mix(%inverse, %d, %a, %b, %c) : (i1, i32, i32, i32, i32) -> i32
    %next:4 = func.call @add_round_key(%keys, %round, %m0, %m1, %m2, %m3)
      : (memref<11x4xi32>, index, i32, i32, i32, i32) -> (i32, i32, i32, i32)
    scf.yield %next#0, %next#1, %next#2, %next#3 : i32, i32, i32, i32
  }

  %l0 = call @substitute(%inverse, %s#0, %s#1, %s#2, %s#3) : (i1, i32, i32, i32, i32) -> i32
  %l1 = call @substitute(%inverse, %s#1, %s#2, %s#3, %s#0) : (i1, i32, i32, i32, i32) -> i32
  %l2 = call @substitute(%inverse, %s#2, %s#3, %s#0, %s#1) : (i1, i32, i32, i32, i32) -> i32
  %l3 = call @substitute(%inverse, %s#3, %s#0, %s#1, %s#2) : (i1, i32, i32, i32, i32) -> i32
  %y:4 = call @add_round_key(%keys, %c10, %l0, %l1, %l2, %l3)
    : (memref<11x4xi32>, index, i32, i32, i32, i32) -> (i32, i32, i32, i32)
  memref.store %y#0, %x[%c0] : memref<4xi32>
  memref.store %y#1, %x[%c1] : memref<4xi32>
  memref.store %y#2, %x[%c2] : memref<4xi32>
  memref.store %y#3, %x[%c3] : memref<4xi32>
  return
}

func.func private @sub_word(%w: i32) -> i32 {
  %false = arith.constant false
  %s = call @substitute(%false, %w, %w, %w, %w) : (i1, i32, i32, i32, i32) -> i32
  return %s : i32
}

memref.global "private" constant @round_constants : memref<10xi32> =
  dense<[0x01, 0x02, 0x04, 0x08, 0x10, 0x20, 0x40, 0x80, 0x1b, 0x36]>

func.func @cipher_setkey(%context: memref<512xi8>, %key: memref<?xi8>)
    attributes {llvm.emit_c_interface} {
  %false = arith.constant false
  %true = arith.constant true
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c10 = arith.constant 10 : index
  %c24 = arith.constant 24 : i32
  %forward = call @round_keys(%context, %false) : (memref<512xi8>, i1) -> memref<11x4xi32>
  %backward = call @round_keys(%context, %true) : (memref<512xi8>, i1) -> memref<11x4xi32>
  %constants = memref.get_global @round_constants : memref<10xi32>

  %from = memref.cast %key : memref<?xi8> to memref<16xi8>
  %to = memref.view %context[%c0][] : memref<512xi8> to memref<16xi8>
  memref.copy %from, %to : memref<16xi8> to memref<16xi8>
  scf.for %round = %c0 to %c10 step %c1 {
    %next = arith.addi %round, %c1 : index
    %last = memref.load %forward[%round, %c3] : memref<11x4xi32>
    %rotated = func.call @rotl(%last, %c24) : (i32, i32) -> i32
    %substituted = func.call @sub_word(%rotated) : (i32) -> i32
    %constant = memref.load %constants[%round] : memref<10xi32>
    %first = arith.xori %substituted, %constant : i32
    scf.for %i = %c0 to %c4 step %c1 iter_args(%t = %first) -> i32 {
      %above = memref.load %forward[%round, %i] : memref<11x4xi32>
      %w = arith.xori %above, %t : i32
      memref.store %w, %forward[%next, %i] : memref<11x4xi32>
      scf.yield %w : i32
    }
  }

  // The equivalent inverse cipher unmixes the middle keys.
  scf.for %i = %c0 to %c4 step %c1 {
    %first = memref.load %forward[%c0, %i] : memref<11x4xi32>
    %last = memref.load %forward[%c10, %i] : memref<11x4xi32>
    memref.store %last, %backward[%c0, %i] : memref<11x4xi32>
    memref.store %first, %backward[%c10, %i] : memref<11x4xi32>
    scf.for %round = %c1 to %c10 step %c1 {
      %mirror = arith.subi %c10, %round : index
      %w = memref.load %forward[%mirror, %i] : memref<11x4xi32>
      // Cancels the inverse S-box in the table.
      %s = func.call @sub_word(%w) : (i32) -> i32
      %unmixed = func.call @mix(%true, %s, %s, %s, %s) : (i1, i32, i32, i32, i32) -> i32
      memref.store %unmixed, %backward[%round, %i] : memref<11x4xi32>
    }
  }
  return
}
