"""Z3 checks the bit flow's claims, and the rewrites that only move bits, for all inputs."""

import pytest

from cases import both_widths, full
from proofs.bit_claims import prove_claims, prove_rewrites, refute
from proofs.bit_programs import (
    JOINS,
    SHIFTS,
    Builder,
    carryless_product,
    every_join,
    every_move,
    random_chain,
    xor_tree,
)


def unseen(operations, lines):
    return [each for each in operations if not any(each in line for line in lines)]


@pytest.mark.parametrize("widths", [(1, 7, 32), full(range(1, 65))])
def test_every_shift_cast_and_reversal(widths, record_property):
    proved = prove_claims(list(every_move(widths)))
    record_property("claims", len(proved))
    others = ["fshl", "fshr", "trunc", "zext", "sext", "bswap", "bitreverse"]
    assert unseen([*SHIFTS, *others], proved) == []


@pytest.mark.parametrize("width", [2, full(3)])
def test_every_join_of_partly_known_bits(width, record_property):
    proved = prove_claims(list(every_join(width)))
    record_property("claims", len(proved))
    assert unseen([*JOINS, "mul"], proved) == []


@pytest.mark.parametrize("seeds", [range(100), full(range(100, 1500))])
def test_random_chains(seeds, record_property):
    proved = prove_claims([random_chain(seed) for seed in seeds])
    record_property("claims", len(proved))
    assert len(proved) > 5 * len(seeds)


@both_widths
@pytest.mark.parametrize("seeds", [range(150), full(range(150, 1500))])
def test_selected_permutations_compute_the_same(seeds, xlen, record_property):
    functions = [random_chain(seed) for seed in seeds]
    changed = prove_rewrites(functions, "xcrypt-permute", "cx-1w", xlen)
    record_property("rewrites", len(changed))
    assert unseen(["xbox", "fshl"], [each.text() for each in changed]) == []


@pytest.mark.parametrize(("xlen", "core"), [(32, "cx-1w"), (64, "cx-4w")])
@pytest.mark.parametrize("seeds", [range(40), full(range(40, 400))])
def test_rebuilt_xor_trees_compute_the_same(seeds, xlen, core, record_property):
    changed = prove_rewrites([xor_tree(seed) for seed in seeds], "xcrypt-xor", core, xlen)
    record_property("rewrites", len(changed))
    assert unseen(["rolx", "xrol"], [each.text() for each in changed]) == []


@pytest.mark.parametrize("seeds", [range(12), full(range(12, 200))])
def test_selected_carryless_products_compute_the_same(seeds, record_property):
    functions = [carryless_product(seed) for seed in seeds]
    changed = prove_rewrites(functions, "xcrypt-clmul", "cx-1w", 32)
    record_property("rewrites", len(changed))
    assert 0 < len(changed) < len(functions)


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("%v0 = 0*3 %x[7:3]", True),
        ("%v0 = 0*3 %x[6:2]", False),
        ("%v0 = 0*3 %y[7:3]", False),
        ("%v0 = 0*3 %x[7:3] ^ 0x80", False),
        # The same bits wherever both are defined, but the source is poison more often.
        ("%v0 = %v1[7:0]", False),
        ("%v1 = %v0[7:0]", True),
    ],
)
def test_a_false_claim_is_refuted(claim, holds):
    b = Builder(8)
    b.binary("lshr", "%x", 3)
    function = b.finish(b.binary("lshr exact", "%x", 3))
    assert (refute(function, [claim]) is None) == holds
