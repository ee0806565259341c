"""XCrypt is refused beside exactly the extensions that use its opcodes."""

import re
import struct
from itertools import product

from toolchain import BIN, run

CUSTOM_0_TO_2 = (0x0B, 0x2B, 0x5B)
# Each funct7 and funct3, with the values of rs2 that the instructions without operands need.
WORDS = [
    funct7 << 25 | rs2 << 20 | funct3 << 12 | opcode
    for funct7, rs2, funct3, opcode in product(range(128), (0, 1, 2, 24), range(8), CUSTOM_0_TO_2)
]
# The loads of a pair need two different destinations.
WORDS += [word | 2 << 7 | 3 << 15 for word in WORDS]
BYTES = "".join(f"[{','.join(map(hex, struct.pack('<I', word)))}]\n" for word in WORDS)


def uses_the_opcodes(extension):
    options = ["-triple=riscv32", f"-mattr=+f,+{extension}", "--disassemble", "--no-warn"]
    listing = run(BIN / "llvm-mc", *options, input=BYTES, check=False).stdout
    return bool(re.search(r"^\t[a-z]", listing, re.M))


def is_refused(extension):
    options = ["--target=riscv32-unknown-elf", f"-march=rv32imf_zve64f_{extension}"]
    done = run(BIN / "clang", *options, "-mcrypto-ext", "-###", "-xc", "-c", "-", check=False)
    return f"and '{extension}' extensions are incompatible" in done.stderr


def test_the_refused_extensions_are_those_that_share_an_opcode():
    listing = run(BIN / "clang", "--print-supported-extensions").stdout
    vendors = re.findall(r"^ +(x(?!crypt)\w+) ", listing, re.M)
    refused = set(filter(is_refused, vendors))
    assert {"xtheadba", "xcvalu", "xsfvcp"} <= refused < set(vendors)
    assert refused == set(filter(uses_the_opcodes, vendors))
