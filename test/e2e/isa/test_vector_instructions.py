"""cx.vptlu and cx.vptlux, and xcrypt.h's fallbacks for them, against docs/isa.md."""

import itertools
import struct

import pytest

from command import crypto_ext
from toolchain import ROOT, compile_program, run

INDEX = bytes(range(7, 256, 16))
SUM = (0x01234567, 0x89ABCDEF, 0x0F1E2D3C, 0x4B5A6978)
PROGRAM = """
#include <stdio.h>
#include <xcrypt.h>
#define FILL(t) cx_ptlw(i, (i * 8 + t + 1) * 0x9e3779b97f4a7c15u, t, CX_XLEN / 8, 0)
__attribute__((noinline)) static void show(const cx_vector *v) {
  for (int i = 0; i < 4; i++)
    printf("%%lu ", (unsigned long)(*v)[i]);
  puts("");
}
volatile cx_vector indices = {%s}, sums = {%s};
int main(void) {
  for (unsigned long long i = 0; i < 256; i++)
    FILL(0), FILL(1), FILL(2), FILL(3), FILL(4), FILL(5), FILL(6), FILL(7);
  cx_vector v;
  %s
}
"""


def entry(table, index, size):
    return ((index * 8 + table + 1) * 0x9E3779B97F4A7C15 % 256**size).to_bytes(size, "little")


def cases(xlen):
    """Each call, and its result."""
    for lookups, size in itertools.product(range(1, 9), (1, 2, 4, 8)):
        if lookups * size <= 16 and size <= xlen // 8:
            for offset, table in ((0, 8 - lookups), (5, 0), (16 - lookups, 0)):
                lanes = b"".join(entry(table + i, INDEX[offset + i], size) for i in range(lookups))
                call = f"cx_vptlu(indices, {lookups}, {size}, {offset}, {table})"
                yield call, struct.unpack("<4I", lanes.ljust(16, b"\0"))
    for element, lane, step in itertools.product(range(4), repeat=3):
        table, words = (element + lane + step) % 5, list(SUM)
        for i in range(4):
            found = entry(table + i, INDEX[4 * element + i], 4)
            words[(lane + i * step) % 4] ^= int.from_bytes(found, "little")
        yield f"cx_vptlux(indices, sums, {element}, {table}, {lane}, {step})", tuple(words)


@pytest.mark.parametrize(
    ("xlen", "ext"),
    [(64, "full,vptlu"), (32, "full,vptlu"), (64, "vptlu"), (32, "pax"), (64, None)],
)
def test_results_are_those_of_the_specification(tmp_path, xlen, ext):
    calls, expected = zip(*cases(xlen), strict=True)
    source, program = tmp_path / "vectors.c", tmp_path / "vectors"
    words = [", ".join(f"{w}u" for w in each) for each in (struct.unpack("<4I", INDEX), SUM)]
    source.write_text(PROGRAM % (*words, "\n".join(f"v = {call}, show(&v);" for call in calls)))
    if ext:
        compile_program([source], program, "-O0", f"-mcrypto-ext={ext}", xlen=xlen)
        output = crypto_ext("run", program).stdout
    else:
        run("gcc", "-std=c99", "-I", ROOT / "intrinsics", source, "-o", program)
        output = run(program).stdout
    results = [tuple(map(int, line.split())) for line in output.splitlines()]
    assert dict(zip(calls, results, strict=True)) == dict(zip(calls, expected, strict=True))
