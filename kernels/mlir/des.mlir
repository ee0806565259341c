// DES (FIPS 46-3). The permutation P is folded into the S-boxes. The halves are kept rotated left
// by one bit, so that the expansion E is one more rotation. A round key is two words with six bits
// at the bottom of each byte: those for S1, S3, S5 and S7, then those for S2, S4, S6 and S8.

func.func private @layout() -> (index, i1) {
  %words = arith.constant 2 : index
  %big_endian = arith.constant true
  return %words, %big_endian : index, i1
}

func.func private @round_keys(%context: memref<512xi8>, %inverse: i1) -> memref<16x2xi32> {
  %offset = call @keys_offset(%inverse) : (i1) -> index
  %keys = memref.view %context[%offset][] : memref<512xi8> to memref<16x2xi32>
  return %keys : memref<16x2xi32>
}

// Exchanges the bits %mask of b with the bits %mask << %shift of a.
func.func private @exchange(%a: i32, %b: i32, %shift: i32, %mask: i32) -> (i32, i32) {
  %lowered = arith.shrui %a, %shift : i32
  %both = arith.xori %lowered, %b : i32
  %difference = arith.andi %both, %mask : i32
  %raised = arith.shli %difference, %shift : i32
  %new_a = arith.xori %a, %raised : i32
  %new_b = arith.xori %b, %difference : i32
  return %new_a, %new_b : i32, i32
}

// Transposes the block as an 8 by 8 matrix of bits.
func.func private @initial_permutation(%l0: i32, %r0: i32) -> (i32, i32) {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c4 = arith.constant 4 : i32
  %c8 = arith.constant 8 : i32
  %c16 = arith.constant 16 : i32
  %bits = arith.constant 0x55555555 : i32
  %pairs = arith.constant 0x33333333 : i32
  %nibbles = arith.constant 0x0f0f0f0f : i32
  %bytes = arith.constant 0x00ff00ff : i32
  %halves = arith.constant 0x0000ffff : i32
  %l1, %r1 = call @exchange(%l0, %r0, %c4, %nibbles) : (i32, i32, i32, i32) -> (i32, i32)
  %l2, %r2 = call @exchange(%l1, %r1, %c16, %halves) : (i32, i32, i32, i32) -> (i32, i32)
  %r3, %l3 = call @exchange(%r2, %l2, %c2, %pairs) : (i32, i32, i32, i32) -> (i32, i32)
  %r4, %l4 = call @exchange(%r3, %l3, %c8, %bytes) : (i32, i32, i32, i32) -> (i32, i32)
  %l5, %r5 = call @exchange(%l4, %r4, %c1, %bits) : (i32, i32, i32, i32) -> (i32, i32)
  %l = call @rotl(%l5, %c1) : (i32, i32) -> i32
  %r = call @rotl(%r5, %c1) : (i32, i32) -> i32
  return %l, %r : i32, i32
}

func.func private @final_permutation(%l: i32, %r: i32) -> (i32, i32) {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c4 = arith.constant 4 : i32
  %c8 = arith.constant 8 : i32
  %c16 = arith.constant 16 : i32
  %c31 = arith.constant 31 : i32
  %bits = arith.constant 0x55555555 : i32
  %pairs = arith.constant 0x33333333 : i32
  %nibbles = arith.constant 0x0f0f0f0f : i32
  %bytes = arith.constant 0x00ff00ff : i32
  %halves = arith.constant 0x0000ffff : i32
  %l5 = call @rotl(%l, %c31) : (i32, i32) -> i32
  %r5 = call @rotl(%r, %c31) : (i32, i32) -> i32
  %l4, %r4 = call @exchange(%l5, %r5, %c1, %bits) : (i32, i32, i32, i32) -> (i32, i32)
  %r3, %l3 = call @exchange(%r4, %l4, %c8, %bytes) : (i32, i32, i32, i32) -> (i32, i32)
  %r2, %l2 = call @exchange(%r3, %l3, %c2, %pairs) : (i32, i32, i32, i32) -> (i32, i32)
  %l1, %r1 = call @exchange(%l2, %r2, %c16, %halves) : (i32, i32, i32, i32) -> (i32, i32)
  %l0, %r0 = call @exchange(%l1, %r1, %c4, %nibbles) : (i32, i32, i32, i32) -> (i32, i32)
  return %l0, %r0 : i32, i32
}

func.func private @sbox(%box: index, %byte: i8) -> i32 {
  %c63 = arith.constant 63 : i8
  %sp = memref.get_global @sp : memref<8x64xi32>
  %bits = arith.andi %byte, %c63 : i8
  %i = arith.index_castui %bits : i8 to index
  %entry = memref.load %sp[%box, %i] : memref<8x64xi32>
  return %entry : i32
}

// Every other S-box from %box0, indexed by the bytes of %x from the top down.
func.func private @four_sboxes(%box0: index, %x: i32) -> i32 {
  %c2 = arith.constant 2 : index
  %box1 = arith.addi %box0, %c2 : index
  %box2 = arith.addi %box1, %c2 : index
  %box3 = arith.addi %box2, %c2 : index
  %b:4 = call @bytes(%x) : (i32) -> (i8, i8, i8, i8)
  %s0 = call @sbox(%box0, %b#3) : (index, i8) -> i32
  %s1 = call @sbox(%box1, %b#2) : (index, i8) -> i32
  %s2 = call @sbox(%box2, %b#1) : (index, i8) -> i32
  %s3 = call @sbox(%box3, %b#0) : (index, i8) -> i32
  %two = arith.xori %s0, %s1 : i32
  %three = arith.xori %two, %s2 : i32
  %four = arith.xori %three, %s3 : i32
  return %four : i32
}

// l ^ f(r, key)
func.func private @round(%l: i32, %r: i32, %keys: memref<16x2xi32>, %round: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c28 = arith.constant 28 : i32
  %odd_key = memref.load %keys[%round, %c0] : memref<16x2xi32>
  %even_key = memref.load %keys[%round, %c1] : memref<16x2xi32>
  %rotated = call @rotl(%r, %c28) : (i32, i32) -> i32
  %odd = arith.xori %rotated, %odd_key : i32
  %even = arith.xori %r, %even_key : i32
  %from_even = call @four_sboxes(%c1, %even) : (index, i32) -> i32
  %from_odd = call @four_sboxes(%c0, %odd) : (index, i32) -> i32
  %f = arith.xori %from_even, %from_odd : i32
  %next = arith.xori %l, %f : i32
  return %next : i32
}

func.func private @crypt(%context: memref<512xi8>, %x: memref<4xi32>, %inverse: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  %keys = call @round_keys(%context, %inverse) : (memref<512xi8>, i1) -> memref<16x2xi32>
  %x0 = memref.load %x[%c0] : memref<4xi32>
  %x1 = memref.load %x[%c1] : memref<4xi32>
  %first:2 = call @initial_permutation(%x0, %x1) : (i32, i32) -> (i32, i32)
  %l, %r = scf.for %i0 = %c0 to %c16 step %c4 iter_args(%l0 = %first#0, %r0 = %first#1)
      -> (i32, i32) {
    %i1 = arith.addi %i0, %c1 : index
    %i2 = arith.addi %i1, %c1 : index
    %i3 = arith.addi %i2, %c1 : index
    %l1 = func.call @round(%l0, %r0, %keys, %i0) : (i32, i32, memref<16x2xi32>, index) -> i32
    %r1 = func.call @round(%r0, %l1, %keys, %i1) : (i32, i32, memref<16x2xi32>, index) -> i32
    %l2 = func.call @round(%l1, %r1, %keys, %i2) : (i32, i32, memref<16x2xi32>, index) -> i32
    %r2 = func.call @round(%r1, %l2, %keys, %i3) : (i32, i32, memref<16x2xi32>, index) -> i32
    scf.yield %l2, %r2 : i32, i32
  }
  %y:2 = call @final_permutation(%r, %l) : (i32, i32) -> (i32, i32)
  memref.store %y#0, %x[%c0] : memref<4xi32>
  memref.store %y#1, %x[%c1] : memref<4xi32>
  return
}

memref.global "private" constant @permuted_choice_1 : memref<56xi8> = dense<[
  57, 49, 41, 33, 25, 17, 9, 1, 58, 50, 42, 34, 26, 18, 10, 2, 59, 51, 43, 35, 27, 19, 11, 3, 60,
  52, 44, 36, 63, 55, 47, 39, 31, 23, 15, 7, 62, 54, 46, 38, 30, 22, 14, 6, 61, 53, 45, 37, 29, 21,
  13, 5, 28, 20, 12, 4]>

memref.global "private" constant @permuted_choice_2 : memref<8x6xi8> = dense<[
  [14, 17, 11, 24, 1, 5], [3, 28, 15, 6, 21, 10], [23, 19, 12, 4, 26, 8], [16, 7, 27, 20, 13, 2],
  [41, 52, 31, 37, 47, 55], [30, 40, 51, 45, 33, 48], [44, 49, 39, 56, 34, 53],
  [46, 42, 50, 36, 29, 32]]>

// The left shifts up to each round, added up.
memref.global "private" constant @rotations : memref<16xi8> =
  dense<[1, 2, 4, 6, 8, 10, 12, 14, 15, 17, 19, 21, 23, 25, 27, 28]>

// The bit of the key that is bit %number, from 1, of the halves C and D in a round.
func.func private @key_bit(%key: memref<?xi8>, %round: index, %number: i8) -> i32 {
  %c1 = arith.constant 1 : i8
  %c7 = arith.constant 7 : i8
  %c8 = arith.constant 8 : i8
  %c28 = arith.constant 28 : i8
  %rotations = memref.get_global @rotations : memref<16xi8>
  %choice = memref.get_global @permuted_choice_1 : memref<56xi8>
  %position = arith.subi %number, %c1 : i8
  %in_half = arith.remui %position, %c28 : i8
  %half = arith.subi %position, %in_half : i8
  %rotation = memref.load %rotations[%round] : memref<16xi8>
  %moved = arith.addi %in_half, %rotation : i8
  %wrapped = arith.remui %moved, %c28 : i8
  %origin = arith.addi %half, %wrapped : i8
  %i = arith.index_castui %origin : i8 to index
  %key_number = memref.load %choice[%i] : memref<56xi8>
  %key_position = arith.subi %key_number, %c1 : i8
  %byte_number = arith.divui %key_position, %c8 : i8
  %from_top = arith.remui %key_position, %c8 : i8
  %shift = arith.subi %c7, %from_top : i8
  %j = arith.index_castui %byte_number : i8 to index
  %byte = memref.load %key[%j] : memref<?xi8>
  %shifted = arith.shrui %byte, %shift : i8
  %bit = arith.andi %shifted, %c1 : i8
  %wide = arith.extui %bit : i8 to i32
  return %wide : i32
}

func.func @cipher_setkey(%context: memref<512xi8>, %key: memref<?xi8>)
    attributes {llvm.emit_c_interface} {
  %false = arith.constant false
  %true = arith.constant true
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %c8 = arith.constant 8 : index
  %c15 = arith.constant 15 : index
  %c16 = arith.constant 16 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %forward = call @round_keys(%context, %false) : (memref<512xi8>, i1) -> memref<16x2xi32>
  %backward = call @round_keys(%context, %true) : (memref<512xi8>, i1) -> memref<16x2xi32>
  %choice = memref.get_global @permuted_choice_2 : memref<8x6xi8>
  scf.for %round = %c0 to %c16 step %c1 {
    %mirror = arith.subi %c15, %round : index
    scf.for %i = %c0 to %c2 step %c1 {
      %word = scf.for %box = %i to %c8 step %c2 iter_args(%boxes = %zero) -> i32 {
        %padded = arith.shli %boxes, %two : i32
        %longer = scf.for %j = %c0 to %c6 step %c1 iter_args(%bits = %padded) -> i32 {
          %number = memref.load %choice[%box, %j] : memref<8x6xi8>
          %bit = func.call @key_bit(%key, %round, %number) : (memref<?xi8>, index, i8) -> i32
          %shifted = arith.shli %bits, %one : i32
          %joined = arith.ori %shifted, %bit : i32
          scf.yield %joined : i32
        }
        scf.yield %longer : i32
      }
      memref.store %word, %forward[%round, %i] : memref<16x2xi32>
      memref.store %word, %backward[%mirror, %i] : memref<16x2xi32>
    }
  }
  return
}
