"""Puts a cipher in a mode of operation, for Inputs/blocks.c to run."""

from collections.abc import Sequence

from ..ciphers import RoundTables
from ..subjects import Calls
from ..writer import Writer
from . import aes, networks, sm4
from .spelling import Core, Spelling


def _in_mode(spelling: Spelling, mode: str, core: Core) -> str:
    size = core.block_bytes
    crypt = spelling.function(
        "u64 @(BLOCK_PARAMETERS())", f"u64 sum = 0;\n{_statements(core)}\nreturn sum;"
    )

    def call(source: str, target: str) -> str:
        return f"sum += {crypt}(key, {source}, {target}, rounds, blocks);"

    def xor(target: str, one: str, other: str) -> str:
        if spelling.w.chance(0.6):
            return spelling.each(size, lambda i: f"{target}[{i}] = {one}[{i}] ^ {other}[{i}];")
        long = "((Long *){})[{}]".format
        return spelling.each(
            size // 8, lambda i: f"{long(target, i)} = {long(one, i)} ^ {long(other, i)};"
        )

    def copy(target: str, source: str) -> str:
        return f"memcpy({target}, {source}, {size});"

    match mode:
        case "ECB":
            body = call("in", "out")
        case "CBC in place":
            body = xor("out", "in", "last") + call("out", "out") + "last = out;"
        case "CBC":
            body = xor("block", "in", "iv") + call("block", "iv") + copy("out", "iv")
        case "CBC backwards":
            body = copy("block", "in") + call("block", "out") + xor("out", "out", "iv")
            body += copy("iv", "block")
        case _:
            body = call("iv", "block") + xor("out", "in", "block")
            body += f"for (int i = {size - 1}; i >= 0 && ++iv[i] == 0; i--);"
    return (
        f"_Alignas(4) u8 iv[{size}], block[{size}] = {{0}}; const u8 *last = iv;\n"
        f"{copy('iv', 'in')}\n"
        f"for (unsigned b = 0; b < blocks; b++, in += {size}, out += {size}) {{\n{body}\n}}"
    )


def _statements(core: Core) -> str:
    # The compiler sees the number of rounds if there is only one.
    count = f"rounds = {core.counts[0]};" * (len(core.counts) == 1)
    return f"const u8 *first_key = key; {count}\n{core.text}"


def one_of(values: Sequence[int], chooser: str) -> str:
    return f"(u8[]){{{', '.join(map(str, values))}}}[{chooser} % {len(values)}]"


def _write(spelling: Spelling, core: Core, lengths: Sequence[int] = ()) -> None:
    """With `lengths`, it is always a loop, over one of those numbers of blocks."""
    w = spelling.w
    modes = ("ECB", "CBC in place", "CBC", "CBC backwards", "CTR")
    mode = spelling.choose(*["one block"] * (0 if lengths else 6), *modes)
    blocks = one_of(lengths, "X") if lengths else "1" if mode == "one block" else "N + 1"
    are_apart = w.chance(0.15)
    body = _statements(core) if mode == "one block" else _in_mode(spelling, mode, core)
    parameters = f"BLOCK_PARAMETERS({'restrict' * are_apart})"
    name = w.declare(f"u64 @({parameters}) {{\nu64 sum = 0;\n{body}\nreturn sum;\n}}")

    kind = "near miss" if spelling.flaw else "odd" if spelling.oddities else "ordinary"
    details = [*filter(None, [spelling.flaw]), *sorted(spelling.oddities), *spelling.traits]
    w.line(f"// {w.name}: {core.cipher}, {kind}: {', '.join(details)}")
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        w.line(f"unsigned rounds = {one_of(core.counts, 'Y')};")
        w.line(f"unsigned blocks = {blocks};")
        for statement in spelling.preparations:
            w.line(statement)
        w.line(
            f"struct Buffers needs = {{{core.key_bytes}, {core.block_bytes} * blocks, "
            f"{spelling.key_alignment}, {spelling.data_alignment}, {int(are_apart)}}};"
        )
        w.line(f"return runBlocks({name}, needs, rounds, blocks, X + C->Key[N]);")


def subject(w: Writer, _shared: RoundTables) -> Calls:
    spelling = Spelling(w)
    _write(spelling, w.pick(aes.core, aes.core, aes.core, sm4.core)(spelling))
    return 48, 7


def long_aes(w: Writer, lengths: Sequence[int]) -> None:
    spelling = Spelling(w)
    core = aes.core(spelling)
    _write(spelling, core, [min(blocks, 256 // core.block_bytes) for blocks in lengths])


def chip_subject(w: Writer, _shared: RoundTables) -> Calls:
    spelling = Spelling(w, is_for_chip=True)
    _write(spelling, w.pick(*[aes.core] * 4, *[networks.core] * 4, sm4.core)(spelling))
    # Enough for a fill, and for the driver to call it in turns with another.
    return w.pick(100, 101), 3
