"""Writes tables.h, in which a macro lists the entries of each table of the corpus."""

from pathlib import Path

from crypto_ext.support.files import write_whole
from definitions import aes_inverse_sbox, aes_round_tables, aes_sbox, gf_mul, gf_powers
from sm4 import ROUND_ROTATES, sm4_sbox, xor_of_rotates


def swapped(table):
    return [int.from_bytes(entry.to_bytes(4, "little"), "big") for entry in table]


def tables():
    for name, box in (("SBOX", aes_sbox()), ("INVERSE_SBOX", aes_inverse_sbox())):
        yield f"AES_{name}", box
        yield f"AES_{name}_WORDS", [entry * 0x01010101 for entry in box]
    for name, inverse in (("ENCRYPT", False), ("DECRYPT", True)):
        rows = aes_round_tables(inverse=inverse)
        yield f"AES_{name}_DOUBLED", [entry << 32 | entry for entry in rows[0]]
        for row, table in enumerate(rows):
            yield f"AES_{name}_LE{row}", table
            yield f"AES_{name}_BE{row}", swapped(table)
    for factor in (2, 3, 9, 11, 13, 14):
        yield f"AES_TIMES_{factor}", [gf_mul(x, factor, 0x11B) for x in range(256)]
    for factor in (2, 3):
        yield f"AES_SBOX_TIMES_{factor}", [gf_mul(x, factor, 0x11B) for x in aes_sbox()]
    powers = gf_powers(3, 0x11B)
    yield "AES_ANTILOG", [*powers, 1]
    yield "AES_LOG", [0, *map(powers.index, range(1, 256))]
    yield "SM4_SBOX", sm4_sbox()
    for byte in range(4):
        shifted = (entry << 24 - 8 * byte for entry in sm4_sbox())
        yield f"SM4_ROUND{byte}", [xor_of_rotates(entry, ROUND_ROTATES) for entry in shifted]


def write_tables(folder: Path) -> Path:
    lines = (f"#define {name} {', '.join(map(hex, table))}\n" for name, table in tables())
    folder.mkdir(parents=True, exist_ok=True)
    write_whole(folder / "tables.h", "".join(lines).encode())
    return folder
