"""Puts a cipher in a loop over blocks, for Inputs/blocks.c to run.

The key's buffer is a context: a word with the number of trips, a word that may say where the keys
start, and the keys. The output may overwrite any of them, so both words are masked when read.
"""

from collections.abc import Callable, Sequence

from ..ciphers import RoundTables
from ..loops import assign
from ..rounds import subjects as rounds
from ..rounds.spelling import Spelling
from ..subjects import Calls
from ..writer import Writer
from .cores import Feistel, Network, Rotations, WordCore

# What Inputs/blocks.c has room for.
_DATA_BYTES = 256
# Keys leave a loop of eight blocks or more.
_LENGTHS = (0, 1, 2, 7, 8, 8, 8, 9, 9, 11, 16)
_HEADER = 8
_CORES: Sequence[Callable[[Spelling], WordCore]] = (*[Feistel, Network] * 3, Rotations)
# Each type of an offset, with its greatest value.
_OFFSETS = {"u8": 2**8 - 1, "u16": 2**16 - 1, "unsigned": 2**32 - 1, "u64": 2**64 - 1}
_OFFSETS |= {"signed char": 2**7 - 1, "short": 2**15 - 1, "int": 2**31 - 1}


class _Trips:
    """Where the number of trips comes from, and the values that it is given."""

    def __init__(self, spelling: Spelling, core: WordCore) -> None:
        w = spelling.w
        # Only rounds that are unrolled put many choices of a key in one block.
        constant = ["constant count"] * (20 if core.has_direction else 3)
        self.place = spelling.choose(*constant, "argument", *["count in context"] * 3)
        self.expression, self.values = "rounds", [w.pick(*core.counts)]
        # The most that a context can hold, whose keys fit in the driver's 512 bytes.
        self.mask = {1: 63, 2: 31, 4: 15, 8: 7}[core.trip_keys]
        if self.place == "constant count":
            self.expression = str(self.values[0])
            return
        # The compiler expects 144 bytes of keys in all.
        usual = 36 // core.trip_keys
        near = [0, 1, usual - 1, usual, usual, usual, usual + 1, usual + 2, usual + 4]
        self.values = [value for value in near if value <= self.mask]
        if self.place == "count in context":
            self.expression = f"({w.pick('key[0]', '*(Word *)key')} & {self.mask})"


class _Loop:
    def __init__(self, spelling: Spelling, core: WordCore) -> None:
        self.spelling, self.core, w = spelling, core, spelling.w
        self.w, self.trips = w, _Trips(spelling, core)
        self.mode = spelling.choose("ECB", "CBC", "CBC", "CBC from memory", "CBC backwards", "CTR")
        self.data = spelling.access(big_endian=w.chance(0.5))
        self.size = 4 * core.words
        # A word that is aligned in the first trip need not stay so.
        odd = [n for n in (1, 2, 4, 4, 6) if n % spelling.data_alignment == 0]
        self.gap, self.skew = (w.pick(*odd) if w.chance(0.2) else 0 for _ in range(2))
        self.has_offset = w.chance(0.2)
        self.has_far_key = w.chance(0.15)
        self.has_call = w.chance(0.15)
        self.has_schedule, self.is_interleaved = w.chance(0.15), w.chance(0.1)
        self.is_padded = w.chance(0.15)
        self.is_cut = w.chance(0.5 if self.is_padded else 0.05)
        self.has_bound = w.chance(0.25)
        traits = {"gaps": self.gap, "skewed": self.skew, "offset in context": self.has_offset}
        traits |= {"constant word": self.is_padded, "one word of output": self.is_cut}
        traits |= {"wiped schedule": self.has_schedule, "interleaved": self.is_interleaved}
        traits |= {"bounded offset": self.has_bound}
        traits |= {"far key": self.has_far_key, "call": self.has_call}
        spelling.traits += [trait for trait, is_there in traits.items() if is_there]

    @property
    def stride(self) -> int:
        return self.size + self.gap

    @property
    def key_bytes(self) -> str:
        """No more than a call reads, so that a key which is read early may be unmapped."""
        fixed = _HEADER + 4 * (self.core.other_keys + self.has_offset)
        far = " + 4 * (blocks > 9)" * self.has_far_key
        # A call may raise the count.
        may_grow = self.has_call and self.trips.place == "count in context"
        most = self.trips.mask if may_grow else "rounds"
        return f"{fixed} + {4 * self.core.trip_keys} * {most}{far}"

    def _cipher(self) -> None:
        w, core = self.w, self.core
        keys = f"key + {_HEADER}{' + (key[4] & 4)' * self.has_offset}"
        w.line(f"const u8 *k = {'(u8 *)schedule' if self.has_schedule else keys};")
        w.line(f"unsigned trips = {self.trips.expression};")
        # A cipher has so many operations that one near miss in each would leave none exact.
        with w.exactly(w.chance(0.6)):
            core.write()
        if self.has_far_key:
            at = f"{_HEADER + 4 * core.other_keys} + {4 * core.trip_keys} * trips"
            w.line(f"if (b >= 9) x0 ^= *(Word *)(key + {at});")

    def _hazard(self) -> None:
        """Now and then, something that changes a key, or leaves the loop."""
        w = self.w
        if self.has_call and w.chance(0.7):
            w.line(w.pick("", "", "if (x0 % 8 == 0) ") + "sum += touchBuffers();")
        if not w.chance(0.08):
            return
        w.line(
            w.pick(
                "((u8 *)key)[4] += x0;",
                "if (b == 5) ((u8 *)key)[0] /= 2;",
                f"((u8 *)from)[{w.between(0, self.size - 1)}] = x1;",
                f"out[x0 % {self.size}] ^= 1;",
                "if (x0 % 32 == 0) break;",
                "if (x0 % 8 == 0) continue;",
                "sum = sum * 3 + x1;",
            )
        )

    def _body(self) -> None:
        w, state, numbers = self.w, self.core.state, range(self.core.words)
        chain = [f"c{n}" for n in numbers]
        loaded = [self.data.load("from", str(n)) for n in numbers]

        def xor(one: list[str], other: list[str]) -> list[str]:
            return [f"{a} ^ {b}" for a, b in zip(one, other, strict=True)]

        match self.mode:
            case "CBC":
                assign(w, state, xor(loaded, chain))
            case "CBC from memory":
                assign(w, state, xor(loaded, [self.data.load("last", str(n)) for n in numbers]))
            case "CTR":
                assign(w, state, chain)
            case _:
                loaded = [w.let(32, word) for word in loaded]
                assign(w, state, loaded)
        if self.is_padded:
            w.line(f"{w.pick(*state)} = {w.pick('0', w.constant(32))};")
        self._hazard()
        self._cipher()
        match self.mode:
            case "CBC":
                assign(w, chain, state)
            case "CBC backwards":
                assign(w, state, xor(state, chain))
                assign(w, chain, loaded)
            case "CTR":
                assign(w, state, xor(state, loaded))
                w.line("if (++c0 == 0) c1++;")
        for n in [w.pick(*numbers)] if self.is_cut else numbers:
            w.line(self.data.store("to", str(n), state[n]))
            w.line(f"sum = sum * 3 + from[{4 * n}];" * self.is_interleaved)
        w.line("last = to;")
        self._hazard()

    def _each_scheduled(self, statement: str) -> None:
        if self.has_schedule:
            self.w.line(f"for (size_t i = 0; i < sizeof schedule / 4; i++) {statement}")

    def _bounded_head(self, advance: str) -> str:
        """Counts the blocks by an offset that, for all the compiler knows, may wrap."""
        w = self.w
        kind, step = w.pick(*_OFFSETS), w.pick(3, 3, 5, 6, 7, 4)
        top = _OFFSETS[kind]
        if kind.startswith("u") and w.chance(0.4):
            # It wraps after about eight trips, and an odd step meets the top only in the last.
            step = top // 8
            start, end = f"{top}u - {step}u * blocks", f"{top}u"
        else:
            # It starts near zero, or ends within two steps of the top.
            high = f"{top}u - {step} * blocks - rounds % {2 * step}"
            start = w.pick("0", f"rounds % {step}", high, f"blocks % 2 ? {high} : 0")
            end = f"first + {step} * blocks - {w.pick('0', f'(blocks ? rounds % {step} : 0)')}"
        # Through memory, so that the compiler cannot tell where the steps end.
        w.line(f"volatile {kind} first = {start}, bound = {end};")
        w.line(f"{kind} at = first, size = bound;")
        # The compiler may not assume that an unsigned sum fits.
        up = f"at += {step}{w.pick('', 'u')}"
        return f"size_t b = 0; {w.pick('at < size', 'size > at')}; {up}, b++, {advance}"

    def write(self, name: str, *, are_apart: bool) -> None:
        w, stride, numbers = self.w, self.stride, range(self.core.words)
        parameters = f"BLOCK_PARAMETERS({'restrict' * are_apart})"
        with w.block(f"static __attribute__((noinline)) u64 {name}({parameters})"):
            w.line(f"u64 sum = 0, Y = rounds; u32 {', '.join(f'x{n} = 0' for n in numbers)};")
            w.line(f"const u8 *last = in, *from = in + {self.skew}; u8 *to = out + {self.skew};")
            w.line(" ".join(f"u32 c{n} = {self.data.load('in', str(n))};" for n in numbers))
            w.line(w.pick("", "", "", "", "if (!blocks) return 1;", "out[0] += 1;"))
            most = self.core.other_keys + self.core.trip_keys * max(
                self.trips.mask, *self.trips.values
            )
            w.line(f"u32 schedule[{most}], seed = *(Word *)(key + 4);" * self.has_schedule)
            self._each_scheduled("schedule[i] = seed += SCHEDULE_STEP;")
            up, step = "b = 0; b < blocks; b++", f"from += {stride}, to += {stride}"
            down = f"n = {stride} * blocks; n >= {stride}; n -= {stride}"
            head, at = w.pick(
                *[(f"unsigned {up}, {step}", "")] * 2,
                (
                    f"size_t b = 0, {down}, b++, {step}",
                    "",
                ),
                (f"size_t {up}", "b"),
                (f"unsigned {up}", "b"),
                ("size_t b = blocks; b-- > 0;", "b"),
            )
            if self.has_bound:
                head, at = self._bounded_head(step), ""
            with w.block(f"for ({head})"):
                if at:
                    offset = f"{self.skew} + {stride} * {at}"
                    w.line(f"from = in + ({offset}), to = out + ({offset});")
                self._body()
            self._each_scheduled("((volatile u32 *)schedule)[i] = 0;")
            w.line(f"return sum * 5 + {w.pick('0', 'c0', '((u64)c0 << 32 | c1)', 'x1')};")


def _words(w: Writer) -> None:
    spelling = Spelling(w)
    core = w.pick(*_CORES)(spelling)
    loop, are_apart = _Loop(spelling, core), w.chance(0.1)
    cipher, start = w.fresh(f"{w.name}_"), w.fresh(f"{w.name}_")
    loop.write(cipher, are_apart=are_apart)
    with w.block(f"static u64 {start}(BLOCK_PARAMETERS())"):
        w.line("*(Word *)key = rounds;")
        # Through a pointer, so that the compiler learns nothing about the arguments.
        w.line(f"BlockCipher *volatile cipher = {cipher};")
        w.line("u64 sum = cipher(key, in, out, rounds, blocks);")
        w.line("checkWiped();" * loop.has_schedule)
        w.line("return sum;")

    lengths = [min(n, (_DATA_BYTES - loop.skew) // loop.stride) for n in _LENGTHS]
    w.line(f"// {w.name}: {core.name}: {', '.join(spelling.traits)}")
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        w.line(f"unsigned rounds = {rounds.one_of(loop.trips.values, 'Y')};")
        w.line(f"unsigned blocks = {rounds.one_of(lengths, 'X')};")
        data_bytes = f"{loop.skew + loop.size} + {loop.stride} * (blocks - !!blocks)"
        w.line(
            f"struct Buffers needs = {{{loop.key_bytes}, {data_bytes}, "
            f"{spelling.key_alignment}, {spelling.data_alignment}, {int(are_apart)}}};"
        )
        w.line(f"return runBlocks({start}, needs, rounds, blocks, X + C->Key[N]);")


def subject(w: Writer, _shared: RoundTables) -> Calls:
    if w.chance(0.15):
        rounds.long_aes(w, [n for n in _LENGTHS if n])
    else:
        _words(w)
    # With a hundred calls, the driver also calls it in turns with another.
    return w.pick(48, 48, 48, 100), 3
