"""Ciphers on the words x0, x1 and so on, whose keys start at the byte pointer `k`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from ..ciphers import declare_round_tables
from ..lookups import field
from ..loops import assign, constant_lanes, network_round
from ..rotates import rotate
from ..rounds.spelling import Spelling
from ..writer import Writer, initialiser, literal

# The shifts and masks of DES's initial permutation.
_EXCHANGES = ((4, 0x0F0F0F0F), (16, 0xFFFF), (2, 0x33333333), (8, 0xFF00FF), (1, 0x55555555))
# A loop over rounds makes fewer trips than this.
_MAX_TRIPS = 64


def _flattened(w: Writer, rows: Sequence[Sequence[int]]) -> list[str]:
    """Declares one array of all the rows, and gives a lookup in each, with # for its index."""
    name = w.table("static const", "u32 @[]", initialiser([entry for row in rows for entry in row]))
    form = w.pick("{name}[{at} + (#)]", "{name}[(#) | {at}]", "({name} + {at})[#]")
    size = len(rows[0])
    # A near miss starts in the row before, or in the middle of the first.
    starts = [w.near(size * n, abs(size * n - size // 2)) for n in range(len(rows))]
    return [form.format(name=name, at=start) for start in starts]


class WordCore(ABC):
    """It runs for `trips` trips of `trip_keys` words each, and reads `other_keys` more."""

    name: str
    words: int
    trip_keys: int
    other_keys = 0
    # The numbers of trips that it may have, if that is a constant.
    counts: Sequence[int]

    def __init__(self, spelling: Spelling) -> None:
        self.spelling, self.w = spelling, spelling.w
        self._keys = spelling.access(big_endian=self.w.chance(0.2), is_key=True)
        self._derived = self.w.pick(*["#"] * 8, "(# * 3 + 1)", "(# ^ # >> 7 ^ 0x5a5a5a5a)")
        self._order = self.w.pick(*[""] * 6, "computed key order", "tabulated key order")
        self._is_indexed = bool(self._order) or self.w.chance(0.3)
        self._sharing = self.w.pick(*[""] * 10, "one key", "no keys")
        spelling.traits += [trait for trait in (self._order, self._sharing) if trait]
        self._picked = "r"
        self.has_direction = not self._sharing and self.w.chance(0.2)
        self._is_indexed |= self.has_direction
        spelling.traits += ["direction flag"] * self.has_direction

    @property
    def state(self) -> list[str]:
        return [f"x{n}" for n in range(self.words)]

    @abstractmethod
    def write(self) -> None:
        """Writes the statements for one block."""

    @abstractmethod
    def _trip(self) -> None:
        """Writes the body of the loop over rounds."""

    def _key(self, word: int | str) -> str:
        if self._sharing == "no keys":
            return self.w.pick("0", self.w.constant(32))
        return self._derived.replace("#", self._keys.load("k", str(word)))

    def _place(self, word: int) -> str:
        if self._sharing == "one key":
            word -= word % self.words
        return f"({self.trip_keys} * {self._picked} + {word})" if self._is_indexed else str(word)

    def _pick_keys(self) -> str:
        """The trip whose keys trip `r` takes. Several may take the same."""
        w = self.w
        if self._order == "tabulated key order":
            order = initialiser(w.values(_MAX_TRIPS, w.pick(1, 2, 3, 4)))
            trip = w.table("static const", f"{w.pick('u8', 'u32')} @[]", order) + "[r]"
        else:
            trip = w.pick("r % 3", "(r ^ r >> 1)", "r * r", "(r < 6 ? r % 4 : ~r & 3)", "r / 2")
        return f"({trip} % trips)"

    def _trip_key(self, word: int) -> str:
        place = self._place(word)
        if not self.has_direction:
            return self._key(place)
        # Both are loaded first, so that the choice is a select and no branch.
        mirrored = f"({self.trip_keys} * trips - 1 - {place})"
        up, down = (self.w.let(32, self._key(at)) for at in (place, mirrored))
        return f"(back ? {down} : {up})"

    def _pick_direction(self) -> None:
        """Declares `back`, and has it choose an address, as a rule one that is read."""
        w = self.w
        # The same for every block, or not.
        flag = w.pick(
            "blocks & 1", "blocks & 1", "blocks % 3 == 2", "key[4] & 1", "b & 1", "x1 & 1"
        )
        w.line(f"int back = {flag};")
        # A choice that is the same for every block would leave the loop.
        read = w.pick("from[back ? x1 % 4 : 5]", "*(back ? from : key + 4)", "*(back ? last : to)")
        w.line(w.pick(*[f"x0 ^= {read};"] * 7, "to[back ? 2 : 5] = x0;"))
        w.line(w.pick("", "", "sum = sum * 3 + back;"))

    def _loop(self) -> None:
        """Leaves `k` after the keys that it has used."""
        w, step = self.w, f"k += {4 * self.trip_keys}"
        head = f"for ({w.pick('unsigned', 'int', 'size_t')} r = 0; r < trips; r++)"
        if not self._is_indexed:
            head = w.pick(
                *(head, head, "for (unsigned r = trips; r; r--)"),
                f"for (const u8 *end = k + {4 * self.trip_keys} * trips; k != end;)",
            )
        if self._order:
            self._picked = self._pick_keys()
        pragmas = ["", "", "", "#pragma unroll", "#pragma unroll", "#pragma nounroll"]
        if self.has_direction:
            self._pick_direction()
            # The choice is made once only if one block has many.
            pragmas += ["#pragma unroll"] * 12
        w.line(w.pick(*pragmas))
        with w.block(head):
            self._trip()
            w.line(f"{step};" * (not self._is_indexed))
            if w.chance(0.15):
                w.line(w.pick("if (x0 % 64 == 0) break;", "sum = sum * 3 + x1;", "sum += x1;"))
        w.line(f"{step} * trips;" * self._is_indexed)


class Feistel(WordCore):
    """Like DES, with eight indices of six bits, or with four or eight of a byte."""

    name, words = "Feistel", 2

    def __init__(self, spelling: Spelling) -> None:
        super().__init__(spelling)
        w = self.w
        self._style = spelling.choose(*["six bits"] * 4, "eight bytes", "key first", "key last")
        self._halves = 1 if self._style.startswith("key") else 2
        self._bits = 6 if self._style == "six bits" else 8
        self._shift = w.pick(0, 0, 2, 1) if self._bits == 6 else 0
        self._turn = w.pick(28, 28, 28, 4, w.between(1, 31))
        self._rounds = w.pick(1, 2, 2, 4)
        may_have_byte_keys = self._style != "key last" and self._sharing != "no keys"
        self._has_byte_keys = may_have_byte_keys and w.chance(0.3)
        self._join, self._tables = self._declare_tables()
        self.trip_keys = self._halves * self._rounds
        self.counts = [16 // self._rounds] * 3 + [8 // self._rounds, 3, 5]
        self._exchanges = w.pick([], list(_EXCHANGES), w.shuffled(_EXCHANGES)[: w.between(1, 5)])
        self._rotation = w.pick(0, 1, 3)
        spelling.traits += ["permuted"] * bool(self._exchanges) + [
            "byte keys"
        ] * self._has_byte_keys

    def _declare_tables(self) -> tuple[str, list[str]]:
        w, count = self.w, 4 * self._halves
        are_disjoint = w.chance(0.5)
        bits = w.shuffled(range(32))
        masks = [sum(1 << bit for bit in bits[n::count]) for n in range(count)]
        rows = [
            [entry & mask if are_disjoint else entry for entry in w.values(1 << self._bits, 32)]
            for mask in masks
        ]
        rows[0][w.between(0, 63)] ^= w.near(0, masks[1] & -masks[1])
        join = w.pick("^", "|", "+") if are_disjoint else "^"
        if w.chance(0.2):
            self.spelling.traits.append("flat table")
            return join, _flattened(w, rows)
        if w.chance(0.5):
            names = [w.table("static const", "u32 @[]", initialiser(row)) for row in rows]
            return join, [f"{name}[#]" for name in names]
        entries = f"{{{','.join(map(initialiser, rows))}}}"
        name = w.table("static const", f"u32 @[][{1 << self._bits}]", entries)
        return join, [f"{name}[{n}][#]" for n in range(count)]

    def _function(self, half: str, first_key: int) -> str:
        w, entries = self.w, []
        for n in range(self._halves):
            key = self._trip_key(first_key + n)
            word = rotate(w, half, n * w.near_count(self._turn, 32), 32)
            if self._style != "key last" and not self._has_byte_keys:
                word += f" {w.near('^', '+')} {key}"
            word = w.let(32, word)
            for byte in range(4):
                index = field(w, word, 32, 8 * byte + self._shift, self._bits)
                if self._has_byte_keys:
                    index += f" ^ k[4 * {self._place(first_key + n)} + {byte}] % {1 << self._bits}"
                entries.append(self._tables[4 * n + byte].replace("#", index))
        return w.join(w.shuffled(entries), self._join) + f" ^ {key}" * (self._style == "key last")

    def _trip(self) -> None:
        w = self.w
        for n in range(self._rounds):
            value = self._function(f"x{1 - n % 2}", self._halves * n)
            w.line(f"x{n % 2} {w.near('^=', '+=')} {value};")
        if self._rounds == 1:
            assign(w, self.state, self.state[::-1])

    def _exchange(self, number: int) -> None:
        w, (shift, mask) = self.w, self._exchanges[number]
        a, b = self.state[:: 1 if number % 4 < 2 else -1]
        difference = w.let(32, f"({a} >> {shift} ^ {b}) & {w.near_mask(mask, 32)}")
        w.line(f"{a} ^= {difference} << {shift}, {b} ^= {difference};")

    def write(self) -> None:
        w, state = self.w, self.state
        for number in range(len(self._exchanges)):
            self._exchange(number)
        assign(w, state, [rotate(w, half, self._rotation, 32) for half in state])
        self._loop()
        assign(w, state, [rotate(w, half, -self._rotation, 32) for half in w.shuffled(state)])
        for number in reversed(range(len(self._exchanges))):
            self._exchange(number)


class Network(WordCore):
    """Like AES from word tables, on two or four words."""

    name = "word network"

    def __init__(self, spelling: Spelling) -> None:
        super().__init__(spelling)
        w = self.w
        self.words, self._step = w.pick(*[4] * 6, 2), w.pick(*[1, 3] * 3, 0, 2)
        self._rounds = w.pick(1, 1, 1, 2)
        self.trip_keys, self.other_keys = self.words * self._rounds, 2 * self.words
        self.counts = [9 // self._rounds] * 2 + [2, 3, 13 // self._rounds]
        self._last = None
        self._lanes: Sequence[str]
        if w.chance(0.15):
            spelling.traits.append("flat table")
            self._lanes = _flattened(w, [w.values(256, 32) for _ in range(4)])
            return
        if w.chance(0.3):
            self._lanes = constant_lanes(w)
            return
        tables = declare_round_tables(w)
        self._lanes = [f"{lane}[#]" for lane in tables.lanes]
        self._last = [f"((u32){tables.sbox}[#] << {8 * byte})" for byte in range(4)]

    def _round(self, lanes: Sequence[str], keys: Sequence[str]) -> None:
        columns = network_round(self.w, lanes, self.state, self._step)
        assign(self.w, self.state, [f"{c} ^ {key}" for c, key in zip(columns, keys, strict=True)])

    def _trip(self) -> None:
        for first in range(0, self.trip_keys, self.words):
            self._round(self._lanes, [self._trip_key(first + n) for n in range(self.words)])

    def write(self) -> None:
        w = self.w
        w.line(" ".join(f"{x} ^= {self._key(n)};" for n, x in enumerate(self.state)))
        w.line(f"k += {4 * self.words};")
        self._loop()
        self._round(self._last or self._lanes, [self._key(n) for n in range(self.words)])


class Rotations(WordCore):
    """Additions, rotates and xors, whose only cipher instruction is a rotate-xor."""

    name = "rotations"

    def __init__(self, spelling: Spelling) -> None:
        super().__init__(spelling)
        self.words = self.w.pick(2, 4)
        self.trip_keys = self.w.pick(2, 4, 4, 8)
        self.counts = [2, 4, 9, 12]

    def _trip(self) -> None:
        w = self.w
        for n in range(self.trip_keys):
            a, b = (self.state[(n + m) % self.words] for m in range(2))
            w.line(f"{a} = {a} + {b} ^ {self._trip_key(n)};")
            w.line(f"{b} = {rotate(w, b, w.between(1, 31), 32)} ^ {a};")

    def write(self) -> None:
        self._loop()
        self.w.line(f"x0 ^= {literal(self.w.random.getrandbits(32), 32)};")
