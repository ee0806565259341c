"""The state of an AES-like cipher, as bytes or as columns in words, and the steps on it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import copy

from definitions import aes_inverse_sbox, aes_round_tables, aes_sbox, rotl

from .products import Products, factors
from .spelling import Spelling


def swapped(word: int) -> int:
    return int.from_bytes(word.to_bytes(4, "little"), "big")


class State(ABC):
    """Each step is C that works on the state `s`. A buffer is read from `from`."""

    # Declares @ as a pointer to the state.
    pointer: str
    # The type of the state's elements, and how many it has.
    elements: tuple[str, int]

    def __init__(self, spelling: Spelling, *, inverse: bool) -> None:
        self.spelling, self.w, self.inverse = spelling, spelling.w, inverse
        self.is_in_place = self.w.chance(0.3)
        self._storage = "static " * (not self.is_in_place and self.w.chance(0.1))
        self.is_local = not self.is_in_place and not self._storage
        spelling.traits += ["in place"] * self.is_in_place + ["static"] * bool(self._storage)
        self._is_square = self.w.chance(0.2)
        is_random = spelling.is_for_chip and self.w.chance(0.5)
        self._own_box = self.w.shuffled(range(256)) if is_random else None

    @property
    def box(self) -> list[int]:
        return self._own_box or (aes_inverse_sbox() if self.inverse else aes_sbox())

    def reversed(self) -> "State":
        other = copy(self)
        other.inverse = not self.inverse
        return other

    def substituted(self, byte: str) -> str:
        if self._is_square:
            return f"{self.spelling.table(8, self.box, '[][16]')}[{byte} >> 4][{byte} & 15]"
        return f"{self.spelling.table(8, self.box)}[{byte}]"

    def source(self, column: str, row: str) -> str:
        """The column from which ShiftRows takes a byte."""
        slip = self.spelling.slip("wire", column, row)
        return f"({column} + {3 if self.inverse else 1} * {row} + {slip}) % 4"

    def whole_reader(self) -> Callable[[str], str]:
        """As `reader`, for a state whose 16 bytes are taken at once."""
        kind = self.spelling.choose("ByteVector", "WordVector", "Long", "Wide")
        return lambda assign: self.spelling.each(
            2 if kind == "Long" else 1,
            lambda i: f"(({kind} *)s)[{i}] {assign} (({kind} *)from)[{i}];",
        )

    def substitute_and_mix(self) -> str | None:
        """If that is one step."""
        return None

    @abstractmethod
    def declare(self, name: str, out: str) -> str: ...

    @abstractmethod
    def reader(self, *, is_key: bool) -> Callable[[str], str]:
        """Given = or ^=, the step that takes each byte of a buffer."""

    @abstractmethod
    def write(self, out: str, columns: int) -> str: ...

    @abstractmethod
    def substitute(self) -> str:
        """SubBytes and ShiftRows."""

    @abstractmethod
    def mix(self, condition: str = "1") -> str:
        """MixColumns, with a test of `condition` for each column."""

    @abstractmethod
    def sample(self) -> str:
        """An element of the state."""


class ByteState(State):
    def __init__(self, spelling: Spelling, *, inverse: bool) -> None:
        super().__init__(spelling, inverse=inverse)
        w = self.w
        self._type = "u8" if self.is_in_place else w.pick("u8", "u8", "u8", "u32", "u16")
        self._type = "volatile " * spelling.has("volatile", 0.3) + self._type
        self._shape = w.pick("[16]", "[4][4]")
        self._is_row_major = w.chance(0.1 if self.is_in_place else 0.4)
        self._products = Products(spelling, is_packed=False)
        self._mixes_by_sum = w.chance(0.4)
        self.pointer = f"{self._type} (*@){self._shape[4:] and '[4]'}"
        self.elements = self._type, 16
        spelling.traits += [f"{self._type}{self._shape}", *["row-major"] * self._is_row_major]

    def _at(self, column: str, row: str, name: str = "s") -> str:
        outer, inner = (row, column) if self._is_row_major else (column, row)
        if self._shape == "[16]":
            return f"{name}[4 * ({outer}) + ({inner})]"
        return f"{name}[{outer}][{inner}]"

    def declare(self, name: str, out: str) -> str:
        if not self.is_in_place:
            return f"{self._storage}{self._type} {name}{self._shape};"
        return f"{self.pointer.replace('@', name)} = (void *)({out});"

    def reader(self, *, is_key: bool) -> Callable[[str], str]:
        spelling = self.spelling
        if self._type == "u8" and not self._is_row_major and self.w.chance(0.25):
            return self.whole_reader()
        order = self.w.pick(*["bytes"] * 5, "transposed", "words", "words")
        spelling.traits += [f"{order} {'keys' if is_key else 'input'}"] * (order != "bytes")
        if order == "words":
            access = spelling.access(big_endian=False, is_key=is_key)
            shift = self.w.pick("8 * #", "24 - 8 * #")

        def byte(c: str, r: str) -> str:
            if order == "words":
                return spelling.byte(access.load("from", c), shift.replace("#", r))
            return f"from[4 * {c} + {r}]" if order == "bytes" else f"from[4 * {r} + {c}]"

        return lambda assign: spelling.each_byte(
            lambda c, r: f"{self._at(c, r)} {assign} {byte(c, r)};"
        )

    def write(self, out: str, columns: int) -> str:
        if self.is_in_place:
            return ""
        return self.spelling.each_byte(
            lambda c, r: f"if ({c} < {columns}) ({out})[4 * {c} + {r}] = {self._at(c, r)};"
        )

    def substitute(self) -> str:
        each, at = self.spelling.each_byte, self._at
        place = self.w.pick("before", "within", "after")

        def through(where: str, byte: str) -> str:
            return self.substituted(byte) if where == place else byte

        def move_row(r: str) -> str:
            return "u8 row[4];" + "".join(
                self.spelling.each(4, step)
                for step in (
                    lambda c: f"row[{c}] = {through('within', at(self.source(c, r), r))};",
                    lambda c: f"{at(c, r)} = row[{c}];",
                )
            )

        shift = self.spelling.each(4, move_row)
        if self.w.chance(0.5):
            shift = (
                f"u8 t{self._shape};"
                + each(lambda c, r: f"{at(c, r, 't')} = {at(c, r)};")
                + each(
                    lambda c, r: f"{at(c, r)} = {through('within', at(self.source(c, r), r, 't'))};"
                )
            )
        if self._shape == "[16]" and not self._is_row_major and self.w.chance(0.4):
            stride = 13 if self.inverse else 5
            shift = "u8 t[16];" + "".join(
                self.spelling.each(16, step)
                for step in (
                    lambda i: f"t[{i}] = {through('within', f's[{i} * {stride} % 16]')};",
                    lambda i: f"s[{i}] = t[{i}];",
                )
            )
        alone = each(lambda c, r: f"{at(c, r)} = {self.substituted(at(c, r))};")
        return f"{alone * (place == 'before')} {shift} {alone * (place == 'after')}"

    def mix(self, condition: str = "1") -> str:
        spelling, times = self.spelling, self._products.times

        def row(c: str, r: str) -> str:
            a = [f"a[({r} + {n}) % 4]" for n in range(4)]
            if self._mixes_by_sum:
                parts = [a[0], "all", times(2, f"({a[0]} ^ {a[1]})")]
            else:
                parts = list(map(times, factors(inverse=self.inverse), a))
            if (slip := spelling.slip("coefficient", c, r)) != "0":
                parts.append(f"{slip} * {self.w.pick(*a)}")
            return f"{self._at(c, r)} = {spelling.join(parts, '^')};"

        def column(c: str) -> str:
            text = "u8 a[4];" + spelling.each(4, lambda r: f"a[{r}] = {self._at(c, r)};")
            if self._mixes_by_sum and self.inverse:
                for n in range(2):
                    text += f"u8 u{n} = {times(4, f'(a[{n}] ^ a[{n + 2}])')};"
                    text += f"a[{n}] ^= u{n}; a[{n + 2}] ^= u{n};"
            return f"{text} u8 all = a[0] ^ a[1] ^ a[2] ^ a[3];" + spelling.each(
                4, lambda r: row(c, r)
            )

        return spelling.each(4, lambda c: f"if ({condition}) {{ {column(c)} }}")

    def sample(self) -> str:
        return self._at(str(self.w.between(0, 3)), str(self.w.between(0, 3)))


class WordState(State):
    def __init__(self, spelling: Spelling, *, inverse: bool) -> None:
        super().__init__(spelling, inverse=inverse)
        w = self.w
        self._type = "Word" if self.is_in_place else w.pick("u32", "u32", "u32", "u64")
        self._is_big = w.chance(0.1 if self.is_in_place else 0.5)
        self._form = spelling.choose(
            *("four tables", "four tables", "two tables", "one table", "one table"),
            *("one array", "doubled entries", "packed", "packed", "packed"),
        )
        self._last = w.pick("bytes", "bytes", "replicated", "round table")
        self._products = Products(spelling, is_packed=True)
        self.pointer = f"{self._type} *@"
        self.elements = self._type, 4
        spelling.traits += [f"{'big' if self._is_big else 'little'}-endian {self._type}"]

    def _shift(self, row: int) -> int:
        return 24 - 8 * row if self._is_big else 8 * row

    def _down(self, word: str, rows: int) -> str:
        """`word` with each byte so many rows further down."""
        amount = (-8 if self._is_big else 8) * rows % 32
        return self.spelling.rotl(word, amount) if amount else word

    def _column_table(self, row: int) -> list[int]:
        table = aes_round_tables(inverse=self.inverse)[row]
        return list(map(swapped, table)) if self._is_big else table

    def _mixed_entry(self, row: int, byte: str) -> str:
        table = self.spelling.table
        if self._form == "one array":
            entries = [entry for n in range(4) for entry in self._column_table(n)]
            return f"{table(32, entries)}[{256 * row} + {byte}]"
        if self._form == "doubled entries":
            name = table(64, [entry * 0x100000001 for entry in self._column_table(0)])
            offset = (row if self._is_big else -row) % 4
            return self.w.pick(
                f"(u32)({name}[{byte}] >> {8 * offset})",
                f"*(const Word *)((const u8 *){name} + 8 * {byte} + {offset})",
            )
        stored = row % {"four tables": 4, "two tables": 2, "one table": 1}[self._form]
        return self._down(f"{table(32, self._column_table(stored))}[{byte}]", row - stored)

    def _plain_entry(self, row: int, byte: str) -> str:
        shift = self._shift(row)
        if self._last == "replicated":
            entries = [entry * 0x01010101 for entry in self.box]
        elif self._last == "round table" and not self.inverse:
            entries = self._column_table((row + 2) % 4)
        else:
            return f"(u32){self.substituted(byte)} << {shift}"
        return f"{self.spelling.table(32, entries)}[{byte}] & {255 << shift:#x}"

    def _look_up(self, entry: Callable[[int, str], str], operator: str) -> str:
        spelling = self.spelling

        def column(c: str) -> str:
            indices = [
                spelling.byte(f"s[{self.source(c, str(r))}]", self._shift(r)) for r in range(4)
            ]
            parts = [entry(r, index) for r, index in enumerate(indices)]
            if operator and (slip := spelling.slip("coefficient", c)) != "0":
                row = self.w.between(0, 3)
                parts.append(f"{slip} * ({self._plain_entry(row, self.w.pick(*indices))})")
            return f"t[{c}] = {spelling.join(parts, operator)};"

        return (
            "u32 t[4];" + spelling.each(4, column) + spelling.each(4, lambda c: f"s[{c}] = t[{c}];")
        )

    def declare(self, name: str, out: str) -> str:
        return (
            f"Word *{name} = (Word *)({out});"
            if self.is_in_place
            else f"{self._storage}{self._type} {name}[4];"
        )

    def _order(self, what: str) -> bool:
        """Whether a buffer is big-endian. Keys are mostly words as the machine has them."""
        usual = self._is_big and what != "keys"
        is_usual = self.w.chance(0.85)
        self.spelling.traits += [f"swapped {what}"] * (not is_usual)
        return usual == is_usual

    def reader(self, *, is_key: bool) -> Callable[[str], str]:
        if self._type != "u64" and (is_key or not self._is_big) and self.w.chance(0.2):
            return self.whole_reader()
        big_endian = self._order("keys" if is_key else "input")
        access = self.spelling.access(big_endian=big_endian, is_key=is_key)
        return lambda assign: self.spelling.each(
            4, lambda c: f"s[{c}] {assign} {access.load('from', c)};"
        )

    def write(self, out: str, columns: int) -> str:
        if self.is_in_place:
            return ""
        access = self.spelling.access(big_endian=self._order("output"))
        return self.spelling.each(columns, lambda c: access.store(out, c, f"s[{c}]"))

    def substitute(self) -> str:
        return self._look_up(self._plain_entry, "")

    def substitute_and_mix(self) -> str | None:
        return None if self._form == "packed" else self._look_up(self._mixed_entry, "^")

    def mix(self, condition: str = "1") -> str:
        spelling, times = self.spelling, self._products.times

        def column(c: str) -> str:
            row = factors(inverse=self.inverse)
            parts = [self._down(times(factor, "x"), -n) for n, factor in enumerate(row)]
            text = f"u32 x = s[{c}];"
            if self.w.chance(0.5):
                if self.inverse:
                    text += f"u32 y = {times(4, 'x')}; x ^= y ^ {self._down('y', 2)};"
                text += f"u32 z = x ^ {self._down('x', -1)};"
                parts = [times(2, "z"), self._down("x", -1), self._down("z", 2)]
            if (slip := spelling.slip("coefficient", c)) != "0":
                parts.append(f"{slip} * (x & {rotl(255, 8 * self.w.between(0, 3)):#x})")
            return f"{text} s[{c}] = {spelling.join(parts, '^')};"

        return spelling.each(4, lambda c: f"if ({condition}) {{ {column(c)} }}")

    def sample(self) -> str:
        return f"s[{self.w.between(0, 3)}]"
