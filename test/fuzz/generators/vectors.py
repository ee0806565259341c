"""Rounds on four 32-bit words, which may share a vector register, and the code around them."""

from .byte_access import load, store
from .ciphers import RoundTables, interrupt, network_cipher
from .lookups import field
from .subjects import Calls
from .writer import Writer, initialiser


def _disturb(w: Writer, word: str) -> None:
    """Now and then, something that four loads or stores must not pass to become one."""
    if w.chance(0.04):
        place = w.between(0, 4)
        w.line(
            w.pick(
                f"Words[{place}] ^= {word};",
                f"Out[{4 * place}] = {word};",
                f"Sum += Out[{4 * place}] + Words[{place}];",
                f"C->Key[{place}] += {word};",
                f"Sum = Sum * 3 + {word};",
                f"if ({word} % 8 == 0) return Sum;",
                f"Sum += disturb(C, {word});",
            )
        )


def _lane_order(w: Writer) -> list[int]:
    return w.pick(
        *[[0, 1, 2, 3]] * 5, [3, 2, 1, 0], w.shuffled(range(4)), [0, 1, 2, 4], [0, 0, 2, 3]
    )


class _Rounds:
    """Each word gives one byte to each of four sums, for one block or for two at once."""

    def __init__(self, w: Writer, shared: RoundTables) -> None:
        self.w = w
        own = [w.table("static const", "u32 @[]", initialiser(w.values(256, 32))) for _ in range(4)]
        self.tables = w.pick(own, own, own, own[:1] * 4, shared.lanes)
        self.blocks = [[f"s{4 * n + i}" for i in range(4)] for n in range(w.pick(1, 1, 1, 2))]
        step, turn = w.pick(1, 3), w.between(0, 3)
        regular = [[(step * (word - sum) + turn) % 4 for sum in range(4)] for word in range(4)]
        self.bytes = w.pick(regular, regular, [w.shuffled(range(4)) for _ in range(4)])
        self.key_order = _lane_order(w)
        self.key = w.pick(
            *["key[#]"] * 4,
            *("((const Unaligned *)((const u8 *)key + 1))[#]", "__builtin_bswap32(key[#])"),
            *("key[#] ^ Words[#]", "((const volatile u32 *)key)[#]", "(u32)(X >> #)", ""),
        )

    def _sum(self, block: list[str], column: int) -> str:
        w, parts = self.w, []
        for word, bytes_ in zip(block, self.bytes, strict=True):
            byte = w.near(bytes_[column], bytes_[column] ^ 1)
            index = field(w, w.near(word, block[0]), 32, 8 * byte, 8)
            parts.append(f"{self.tables[w.near(byte, column)]}[{index}]")
        if self.key:
            key = self.key.replace("#", str(self.key_order[column]))
            parts.append(w.near(key, w.constant(32), f"{key} + 1", block[column]))
        return w.let(32, w.join(w.pick(parts, w.shuffled(parts)), "^"))

    def one(self) -> None:
        w = self.w
        for block in self.blocks:
            # A slip in every sum would leave no round to select.
            slip, sums = w.between(0, 5), []
            for column in range(4):
                with w.exactly(column != slip):
                    sums.append(self._sum(block, column))
                _disturb(w, w.pick(*sums))
            sums = w.near(sums, w.shuffled(sums), [*sums[:3], block[0]])
            w.line(" ".join(f"{s} = {t};" for s, t in zip(block, sums, strict=True)))
        w.line("key += 4;")
        interrupt(w, self.blocks[0], "return Sum + s1")


def _read_block(w: Writer, block: list[str], start: int) -> None:
    style, assign, whiten = w.between(0, 3), w.pick("=", "^="), w.pick("", " ^ C->Key[#]")
    for word, place in zip(block, _lane_order(w), strict=True):
        at = start + place
        value = (
            load(w, f"In + {4 * at}", 32, big_endian=True),
            f"((const Unaligned *)In)[{at}]",
            f"__builtin_bswap32(((const Unaligned *)In)[{at}])",
            f"Words[{at}]",
        )[w.near(style, style ^ 1)]
        w.line(f"{word} {assign} {value}{whiten.replace('#', str(at))};")
        _disturb(w, word)


def _write_block(w: Writer, block: list[str], start: int) -> None:
    style = w.between(0, 5)
    for word, place in zip(block, _lane_order(w), strict=True):
        at = start + place
        match w.near(style, 1, 2, 5):
            case 0:
                store(w, f"Out + {4 * at}", word, 32, big_endian=True)
            case 1:
                w.line(f"((Unaligned *)Out)[{at}] = {word};")
            case 2:
                w.line(f"((Unaligned *)Out)[{at}] = __builtin_bswap32({word});")
            case 3:
                w.line(f"((Unaligned *)Out)[{at}] = {word} ^ ((const Unaligned *)In)[{at}];")
            case 4:
                w.line(f"Words[{at}] = {word};")
            case _:
                w.line(f"Sum = Sum * 3 + ({w.pick('u32', 's32', 's8')}){word};")
        _disturb(w, word)


def _four_word_cipher(w: Writer, shared: RoundTables) -> None:
    rounds = _Rounds(w, shared)
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        w.line("typedef u32 __attribute__((aligned(1), may_alias)) Unaligned;")
        w.line("u64 Sum = 0;")
        for block in rounds.blocks:
            w.line(" ".join(f"u32 {word} = X >> {word[1]};" for word in block))
        with w.block(f"for (unsigned i = 0; i < {w.pick('1', 'N')}; i++, In += 16, Out += 16)"):
            w.line(f"const u32 *key = {w.pick('C->Key', 'C->Key + 1', 'Words')};")
            for n, block in enumerate(rounds.blocks):
                _read_block(w, block, 4 * n)
            with w.block(f"for (unsigned r = 0; r < {w.pick('2', '4', '9', 'Y % 10')}; r++)"):
                for _ in range(w.pick(1, 1, 2)):
                    rounds.one()
            for n, block in enumerate(rounds.blocks):
                _write_block(w, block, 4 * n)
        w.line(w.pick("return Sum;", "return Sum + s0;"))


def subject(w: Writer, shared: RoundTables) -> Calls:
    w.pick(*[_four_word_cipher] * 4, network_cipher)(w, shared)
    return w.between(200, 400), w.pick(5, 5, 20)
