// Cipher block chaining. Besides @cipher_setkey, a cipher defines
//
//   @layout()                      the 32-bit words in a block, and whether they are big-endian
//   @crypt(context, x, inverse)    encrypts or decrypts those words in place
//
// The context is 512 bytes, aligned to 8. A call leaves the last ciphertext block in %iv.
// %in and %out hold whole blocks, and are the same buffer or do not overlap.

func.func private @words(%block: memref<16xi8>) -> memref<4xi32> {
  %c0 = arith.constant 0 : index
  %words = memref.view %block[%c0][] : memref<16xi8> to memref<4xi32>
  return %words : memref<4xi32>
}

func.func private @block_size() -> index {
  %c4 = arith.constant 4 : index
  %words, %big_endian = call @layout() : () -> (index, i1)
  %size = arith.muli %words, %c4 : index
  return %size : index
}

// Between the cipher's byte order and the machine's, which is little-endian.
func.func private @reorder(%block: memref<16xi8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %words, %big_endian = call @layout() : () -> (index, i1)
  %x = call @words(%block) : (memref<16xi8>) -> memref<4xi32>
  scf.if %big_endian {
    scf.for %i = %c0 to %words step %c1 {
      %word = memref.load %x[%i] : memref<4xi32>
      %swapped = func.call @swap(%word) : (i32) -> i32
      memref.store %swapped, %x[%i] : memref<4xi32>
    }
  }
  return
}

func.func private @load_block(%buffer: memref<?xi8>, %at: index, %block: memref<16xi8>) {
  %c0 = arith.constant 0 : index
  %size = call @block_size() : () -> index
  %from = memref.view %buffer[%at][%size] : memref<?xi8> to memref<?xi8>
  %to = memref.view %block[%c0][%size] : memref<16xi8> to memref<?xi8>
  memref.copy %from, %to : memref<?xi8> to memref<?xi8>
  call @reorder(%block) : (memref<16xi8>) -> ()
  return
}

// Leaves %block in the order in which it was stored.
func.func private @store_block(%block: memref<16xi8>, %buffer: memref<?xi8>, %at: index) {
  %c0 = arith.constant 0 : index
  %size = call @block_size() : () -> index
  %from = memref.view %block[%c0][%size] : memref<16xi8> to memref<?xi8>
  %to = memref.view %buffer[%at][%size] : memref<?xi8> to memref<?xi8>
  call @reorder(%block) : (memref<16xi8>) -> ()
  memref.copy %from, %to : memref<?xi8> to memref<?xi8>
  return
}

func.func private @xor_into(%block: memref<16xi8>, %other: memref<16xi8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %words, %big_endian = call @layout() : () -> (index, i1)
  %x = call @words(%block) : (memref<16xi8>) -> memref<4xi32>
  %y = call @words(%other) : (memref<16xi8>) -> memref<4xi32>
  scf.for %i = %c0 to %words step %c1 {
    %a = memref.load %x[%i] : memref<4xi32>
    %b = memref.load %y[%i] : memref<4xi32>
    %sum = arith.xori %a, %b : i32
    memref.store %sum, %x[%i] : memref<4xi32>
  }
  return
}

func.func private @cbc(%context: memref<512xi8>, %iv: memref<?xi8>, %in: memref<?xi8>,
                       %out: memref<?xi8>, %inverse: i1) {
  %c0 = arith.constant 0 : index
  %block_size = call @block_size() : () -> index
  %size = memref.dim %in, %c0 : memref<?xi8>
  %chain = memref.alloca() {alignment = 4} : memref<16xi8>
  %input = memref.alloca() {alignment = 4} : memref<16xi8>
  %block = memref.alloca() {alignment = 4} : memref<16xi8>
  %x = call @words(%block) : (memref<16xi8>) -> memref<4xi32>
  call @load_block(%iv, %c0, %chain) : (memref<?xi8>, index, memref<16xi8>) -> ()
  scf.for %at = %c0 to %size step %block_size {
    func.call @load_block(%in, %at, %input) : (memref<?xi8>, index, memref<16xi8>) -> ()
    memref.copy %input, %block : memref<16xi8> to memref<16xi8>
    scf.if %inverse {
      func.call @crypt(%context, %x, %inverse) : (memref<512xi8>, memref<4xi32>, i1) -> ()
      func.call @xor_into(%block, %chain) : (memref<16xi8>, memref<16xi8>) -> ()
      memref.copy %input, %chain : memref<16xi8> to memref<16xi8>
    } else {
      func.call @xor_into(%block, %chain) : (memref<16xi8>, memref<16xi8>) -> ()
      func.call @crypt(%context, %x, %inverse) : (memref<512xi8>, memref<4xi32>, i1) -> ()
      memref.copy %block, %chain : memref<16xi8> to memref<16xi8>
    }
    func.call @store_block(%block, %out, %at) : (memref<16xi8>, memref<?xi8>, index) -> ()
  }
  call @store_block(%chain, %iv, %c0) : (memref<16xi8>, memref<?xi8>, index) -> ()
  return
}

func.func @cipher_cbc_encrypt(%context: memref<512xi8>, %iv: memref<?xi8>, %in: memref<?xi8>,
                              %out: memref<?xi8>) attributes {llvm.emit_c_interface} {
  %inverse = arith.constant false
  call @cbc(%context, %iv, %in, %out, %inverse)
    : (memref<512xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>, i1) -> ()
  return
}

func.func @cipher_cbc_decrypt(%context: memref<512xi8>, %iv: memref<?xi8>, %in: memref<?xi8>,
                              %out: memref<?xi8>) attributes {llvm.emit_c_interface} {
  %inverse = arith.constant true
  call @cbc(%context, %iv, %in, %out, %inverse)
    : (memref<512xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>, i1) -> ()
  return
}

// The context's first half holds the keys for encryption, and its second those for decryption.
func.func private @keys_offset(%inverse: i1) -> index {
  %c0 = arith.constant 0 : index
  %c256 = arith.constant 256 : index
  %offset = arith.select %inverse, %c256, %c0 : index
  return %offset : index
}
