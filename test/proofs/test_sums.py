"""Z3 checks what XorSums says of each value, for all inputs."""

import pytest

from cases import full
from proofs.bit_programs import every_join, every_move, random_chain
from proofs.sum_claims import prove_claims, refute
from proofs.sum_programs import (
    SumBuilder,
    every_range_test,
    every_small_operation,
    random_loop,
    random_mix,
)


def assert_proved(functions, *kinds):
    """There must have been claims of these kinds."""
    proved = prove_claims(list(functions))
    assert [kind for kind in kinds if not proved[kind]] == []


@pytest.mark.parametrize("widths", [(1, 7), full((8, 16, 32, 64))])
def test_every_shift_cast_and_reversal(widths):
    opcodes = ("shl", "lshr", "ashr", "call", "zext", "sext", "trunc")
    assert_proved(every_move(widths), *(f"{opcode} is seen through" for opcode in opcodes))


@pytest.mark.parametrize("width", [1, full(2)])
def test_every_join_of_partly_known_bits(width):
    opcodes = ("and", "or", "xor", "add", "mul")
    assert_proved(every_join(width), *(f"{opcode} is seen through" for opcode in opcodes))


@pytest.mark.full
def test_every_operation_on_few_bits():
    opcodes = ("add", "sub", "mul", "shl", "udiv", "srem", "icmp", "select", "call")
    kinds = [f"{opcode} is a term" for opcode in opcodes if opcode not in ("udiv", "srem")]
    assert_proved(every_small_operation(), *kinds, "udiv is seen through")


def test_every_test_of_a_range():
    assert_proved(every_range_test(), "icmp is seen through", "icmp is a term")


@pytest.mark.full
def test_random_chains_of_bit_moves():
    assert_proved(map(random_chain, range(200)), "or is seen through")


@pytest.mark.parametrize("seeds", [range(60), full(range(60, 1000))])
def test_random_selects_products_and_tables(seeds):
    assert_proved(
        map(random_mix, seeds),
        *(f"{opcode} is seen through" for opcode in ("select", "mul", "load")),
        *(f"{opcode} is a term" for opcode in ("select", "load")),
    )


@pytest.mark.parametrize("seeds", [range(30), full(range(30, 400))])
def test_upper_bits_of_phis_are_zero_by_induction(seeds):
    assert_proved(
        map(random_loop, seeds), "phi is its own source", "phi is its own source, with known bits"
    )


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("%v1 = %x[1:1 2:2]", True),
        ("%v1 = %x[1:1 2:3]", False),
        ("%v1 = %x[1:1 2:2] ^ 0x1", False),
        ("%v3 = {5 6 9 7} at %x[1:1 2:2]", True),
        ("%v3 = {5 6 9 8} at %x[1:1 2:2]", False),
        ("%v3 = {5 6 9 7} at %x[1:2 2:1]", False),
        ("%v3 = %v3[0:1 1:2 2:4 3:8]", True),
        ("%v3 = %v3[0:1 1:2 2:4]", False),
    ],
)
def test_a_false_claim_is_refuted(claim, holds):
    b = SumBuilder(8)
    index = b.binary("and", b.binary("lshr", "%x", 1), 3)
    function = b.finish(b.load(8, b.address("i8", b.table(8, [5, 6, 9, 7]), index)))
    assert (refute(function, [claim]) is None) == holds


@pytest.mark.parametrize(("step", "holds"), [("lshr", True), ("shl", False)])
def test_a_false_induction_is_refuted(step, holds):
    b = SumBuilder(2)
    phi = b.add(2, "phi i2 [ 1, %entry ], [ %v1, %loop ]")
    function = b.finish(b.binary(step, phi, 1))
    assert (refute(function, ["%v0 = %v0[0:1]"]) is None) == holds
