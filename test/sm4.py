"""SM4's S-box and linear maps, computed from their definitions."""

from collections.abc import Iterable
from functools import cache, reduce
from operator import xor

from definitions import Table, gf_powers, rotl

ROUND_ROTATES = (0, 2, 10, 18, 24)
SCHEDULE_ROTATES = (0, 13, 23)


def xor_of_rotates(value: int, amounts: Iterable[int], width: int = 32) -> int:
    return reduce(xor, (rotl(value, amount, width) for amount in amounts))


@cache
def sm4_sbox() -> Table:
    """An inversion in GF(2^8), with one affine map before and after it."""
    powers = gf_powers(2, 0x1F5)
    inverse = {0: 0} | {power: powers[-i] for i, power in enumerate(powers)}

    def affine(x: int) -> int:
        return xor_of_rotates(x, (0, 1, 3, 6, 7), 8) ^ 0xD3

    return [affine(inverse[affine(x)]) for x in range(256)]
