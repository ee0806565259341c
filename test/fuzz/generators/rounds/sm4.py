"""SM4-like rounds: each xors into one of four words a function of the other three and a key."""

from collections.abc import Sequence

from sm4 import ROUND_ROTATES, SCHEDULE_ROTATES, sm4_sbox, xor_of_rotates

from .spelling import Core, Spelling
from .states import swapped

_SHIFTS = (0, 8, 16, 24)


def _with_rotates(spelling: Spelling, rotates: Sequence[int], indices: Sequence[str]) -> str:
    box = spelling.table(8, sm4_sbox())
    b = spelling.join([f"(u32){box}[{i}] << {by}" for i, by in zip(indices, _SHIFTS, strict=True)])
    if spelling.w.chance(0.7):
        parts = [spelling.rotl("b", amount) for amount in rotates]
        return f"u32 b = {b}; return {spelling.join(parts, '^')};"
    # Horner's rule.
    total, last = "b", rotates[-1]
    for amount in reversed(rotates[:-1]):
        total, last = f"b ^ {spelling.rotl(total, (last - amount) % 32)}", amount
    return f"u32 b = {b}; return {spelling.rotl(total, last)};"


def _transform(spelling: Spelling, rotates: Sequence[int], *, is_swapped: bool) -> str:
    """A function for the S-boxes and the linear map. `is_swapped` words are little-endian."""
    w = spelling.w
    if spelling.slips("coefficient"):
        at = w.between(0, len(rotates) - 1)
        rotates = [(amount + (n == at)) % 32 for n, amount in enumerate(rotates)]
    shifts = list(_SHIFTS)
    if spelling.slips("wire"):
        shifts[w.between(0, 3)] = w.between(0, 24)
    indices = [spelling.byte("x", shift) for shift in shifts]

    def table(shift: int) -> str:
        order = swapped if is_swapped else int
        entries = (order(xor_of_rotates(order(s << shift), rotates)) for s in sm4_sbox())
        return spelling.table(32, list(entries))

    form = spelling.choose("four tables", "one table", *["byte S-box"] * 2 * (not is_swapped))
    if form == "byte S-box":
        body = _with_rotates(spelling, rotates, indices)
    else:
        parts = [
            f"{table(by)}[{i}]" if form == "four tables" else spelling.rotl(f"{table(0)}[{i}]", by)
            for i, by in zip(indices, _SHIFTS, strict=True)
        ]
        body = f"return {spelling.join(parts, '^')};"
    return spelling.function("u32 @(u32 x)", body)


class _Cipher:
    def __init__(self, spelling: Spelling) -> None:
        w = self.w = spelling.w
        self.spelling = spelling
        self.is_swapped = w.chance(0.2)
        spelling.traits += ["little-endian"] * self.is_swapped
        rotates = w.pick(*[ROUND_ROTATES] * 5, SCHEDULE_ROTATES)
        spelling.traits += ["the schedule's map"] * (rotates == SCHEDULE_ROTATES)
        self._transforms = [
            _transform(spelling, rotates, is_swapped=self.is_swapped)
            for _ in range(w.pick(1, 1, 2))
        ]
        self.blocks = ["s0", "s1"][: 1 + spelling.has("two blocks")]
        self._keys = spelling.access(big_endian=w.chance(0.15), is_key=True)
        self._place = w.pick("#", "#", "rounds - 1 - (#)")
        if spelling.has("other keys"):
            self._place = w.pick("0", "(#) / 2", "(#) * 3 % rounds")
        self._schedule = ""
        if spelling.has("key schedule"):
            self._schedule = _transform(spelling, SCHEDULE_ROTATES, is_swapped=self.is_swapped)

    def round(self, number: str, words: Sequence[str], result: str) -> str:
        """`words` are the places of the oldest word and of the other three."""
        spelling = self.spelling
        text = f"u32 k = {self._keys.load('key', self._place.replace('#', number))};"
        if self._schedule:
            text += (
                f"k = k0 ^ {self._schedule}(k1 ^ k2 ^ k3 ^ k); k0 = k1, k1 = k2, k2 = k3, k3 = k;"
            )
        for s in self.blocks:
            mixed = spelling.join([*(f"{s}[{word}]" for word in words[1:]), "k"], "^")
            text += f"{s}[{result}] = {s}[{words[0]}] ^ {self.w.pick(*self._transforms)}({mixed});"
        return f"{{ {text} {spelling.interruption(f's0[{result}]')} }}\n"

    def in_turn(self, number: str, turn: str) -> str:
        words = [f"({turn} + {n}) % 4" for n in range(4)]
        return self.round(number, words, words[0])

    def loop(self, shape: str) -> tuple[str, list[int]]:
        w, counts = self.w, self.w.pick([32], [32], [4, 8, 16], [8])
        each_round = f"for ({w.pick('int', 'unsigned', 'size_t')} r = 0; r < rounds; r++)"
        match shape:
            case "shift register":
                moves = "".join(f"{s}[{n}] = {s}[{n + 1}];" for s in self.blocks for n in range(4))
                return f"{each_round} {{ {self.round('r', '0123', '4')} {moves} }}", counts
            case "turning indices":
                return f"{each_round} {self.in_turn('r', 'r')}", counts
            case "history":
                words = [f"r + {n}" for n in range(4)]
                return f"{each_round} {self.round('r', words, 'r + 4')}", counts
            case "four rounds a trip":
                body = self.spelling.each(4, lambda n: self.in_turn(f"r + {n}", n))
                return f"for (unsigned r = 0; r < rounds; r += 4) {{ {body} }}", counts
            case _:
                count = w.pick(1, 2, 4, 8, 12)
                return "".join(self.in_turn(str(n), str(n)) for n in range(count)), [count]

    def core(self) -> Core:
        spelling, w = self.spelling, self.w
        shape = spelling.choose(
            *("shift register", "shift register", "four rounds a trip", "four rounds a trip"),
            *("turning indices", "history", "straight line"),
        )
        is_in_place = shape not in ("shift register", "history") and w.chance(0.2)
        kind = spelling.choose(*["in place"] if is_in_place else ["u32", "u32", "u64"])
        data = spelling.access(big_endian=self.is_swapped == w.chance(0.15))
        text = "u32 k0 = 1, k1 = rounds, k2 = blocks, k3 = *key;"
        for n, s in enumerate(self.blocks):
            size = {"shift register": 5, "history": 36}.get(shape, 4)
            text += f"Word *{s} = (Word *)out + {4 * n};" if is_in_place else f"{kind} {s}[{size}];"
            loads = (f"{s}[{i}] = {data.load('in', str(4 * n + i))};" for i in range(4))
            text += spelling.start("".join(loads))
        rounds, counts = self.loop(shape)
        text += rounds
        last = "rounds + 3" if shape == "history" else "3"
        for n, s in enumerate(self.blocks * (not is_in_place)):
            for i in range(w.between(1, 3) if spelling.has("partial output") else 4):
                text += data.store("out", str(4 * n + i), f"{s}[{last} - {i}]")
        return Core("SM4", text, counts, "rounds < 4 ? 16 : 4 * rounds", 16 * len(self.blocks))


def core(spelling: Spelling) -> Core:
    return _Cipher(spelling).core()
