"""The rounds that are printed are true, and every spelling of AES prints as the same one."""

from dataclasses import replace
from itertools import product

import pytest

from cases import full
from definitions import aes_inverse_sbox, aes_sbox, gf_mul
from e2e.rounds.tables import write_tables
from proofs import ir
from proofs.round_claims import is_reordering, is_true, parse, prove_claims
from proofs.round_programs import round_loop, straight_rounds
from toolchain import BIN, ROOT, run

CORPUS = ROOT / "test" / "e2e" / "rounds" / "Inputs"
SPELLINGS = sorted(path.stem for path in CORPUS.glob("aes/*.c"))
QUICK = ("four_tables", "little_endian", "one_table", "bytes_in_place")


@pytest.mark.parametrize("seeds", [range(2), full(range(2, 40))])
def test_straight_rounds_are_true(seeds):
    assert len(prove_claims([straight_rounds(seed) for seed in seeds])) >= 2 * len(seeds)


@pytest.mark.parametrize("seeds", [range(2), full(range(2, 40))])
def test_the_rounds_of_a_loop_are_true(seeds):
    rounds = prove_claims([round_loop(seed) for seed in seeds])
    assert any(each.source == each.target for each in rounds)


def test_a_round_with_one_wrong_entry_is_refuted():
    ((function, lines),) = ir.claims([straight_rounds(0)], "xcrypt-rounds")
    meanings, (first, *_) = parse(lines)
    (table, index), *others = first.equations[0].terms
    wrong = replace(
        first.equations[0], terms=((table[:-1] + bytes([table[-1] ^ 1]), index), *others)
    )
    assert not is_true(function, meanings, replace(first, equations=(wrong,)))


def aes_round(function):
    """From the standard, with bytes in memory order and with the tables' entries 0 taken out."""
    box, factors, step = aes_sbox(), (2, 3, 1, 1), 1
    if function == "decrypt_block":
        box, factors, step = aes_inverse_sbox(), (14, 11, 13, 9), -1
    tables = [bytes(gf_mul(entry ^ box[0], factor, 0x11B) for entry in box) for factor in factors]
    return [
        [(tables[(k - row) % 4], 4 * ((column + step * k) % 4) + k) for k in range(4)]
        for column, row in product(range(4), repeat=2)
    ]


@pytest.fixture(scope="module")
def prints_as_aes(tmp_path_factory):
    headers = write_tables(tmp_path_factory.mktemp("tables"))

    def prints_as_aes(spelling, old="", new=""):
        """For each direction, whether two rounds in a row are AES's. One would hide ShiftRows."""
        path = CORPUS / "aes" / f"{spelling}.c"
        source = run(BIN / "clang", "-E", f"-I{CORPUS}", f"-I{headers}", path).stdout
        assert old in source
        flags = ["-O2", "-w", "-fcrypto-idioms", "-march=rv64gc_zkn", "-S", "-emit-llvm"]
        module = run(BIN / "clang", *flags, "-xc", "-", "-o-", input=source.replace(old, new))
        passes = "-passes=xcrypt-normalize,function(print<xcrypt-rounds>)"
        printed = run(BIN / "opt", passes, "-disable-output", input=module.stdout).stderr
        found = []
        for function in ("encrypt_block", "decrypt_block"):
            section = printed.split(f"Rounds in '{function}':")[1].partition("Rounds in")[0]
            _, rounds = parse(section.splitlines())
            pairs = [{a, b} for a, b in product(rounds, repeat=2) if a.target == b.source]
            found.append(any(is_reordering(pair, aes_round(function)) for pair in pairs))
        return found

    return prints_as_aes


@pytest.mark.parametrize("spelling", [each if each in QUICK else full(each) for each in SPELLINGS])
def test_aes_is_one_round_up_to_the_order_of_bytes(prints_as_aes, spelling):
    assert prints_as_aes(spelling) == [True, True]


@pytest.mark.parametrize(
    ("spelling", "old", "new"),
    [
        pytest.param("four_tables", "0xc66363a5", "0xc66363a4", id="the first entry"),
        full("bytes_in_place", "0xbb, 0x16}", "0xbb, 0x17}", id="the last entry"),
        full("row_major", "^ mul3[col[1]]", "^ mul2[col[1]]", id="a coefficient"),
        pytest.param("one_table", "forward[s[(c + 1) & 3]", "forward[s[(c + 3) & 3]", id="a wire"),
    ],
)
def test_a_near_miss_in_encryption_is_another_round(prints_as_aes, spelling, old, new):
    assert prints_as_aes(spelling, old, new) == [False, True]
