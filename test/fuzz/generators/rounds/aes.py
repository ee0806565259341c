"""Puts the steps of an AES-like cipher in order, with its keys and its loop.

In a sequence of steps, S is SubBytes with ShiftRows, M is MixColumns and K adds the next key.
"""

import re
from collections.abc import Callable

from definitions import aes_sbox

from .buffers import Buffers
from .spelling import Core, Spelling
from .states import ByteState, State, WordState

_MOST_ROUNDS = 14


class _Keys:
    """`now` points to the next round key, until `advance`."""

    def __init__(self, spelling: Spelling) -> None:
        w = spelling.w
        kinds = ["up", "up", "down", "indexed", "indexed down"]
        if spelling.has("other keys"):
            kinds = ["constant", "repeated", "spaced", "overlapping"]
        kind = "scheduled" if spelling.has("key schedule") else w.pick(*kinds)
        spelling.traits.append(f"keys {kind}")
        stride = {"repeated": 0, "spaced": 32, "overlapping": 4, "scheduled": 0}.get(kind, 16)
        self.bytes = f"{stride} * rounds + 16"
        self.setup, self.now, self.advance = "", "key", f"key += {stride};"
        if kind == "down":
            self.setup, self.advance = "key += 16 * rounds;", "key -= 16;"
        elif kind.startswith("indexed"):
            first, step = ("0", "++") if kind == "indexed" else ("rounds", "--")
            self.setup = f"{w.pick('int', 'unsigned', 'u8')} k = {first};"
            self.now, self.advance = "key + 16 * k", f"k{step};"
        elif kind == "constant":
            table = spelling.table(32, w.values(4 * _MOST_ROUNDS + 4, 32))
            self.setup = f"key = (const u8 *){table};"
        elif kind == "scheduled":
            self._schedule(spelling)

    def _schedule(self, spelling: Spelling) -> None:
        box = spelling.table(8, aes_sbox())
        self.now = "(const u8 *)own"
        self.setup = "u32 own[4]; memcpy(own, key, 16); u8 rcon = 1;"
        if spelling.w.chance(0.5):
            parts = [f"(u32){box}[(u8)(own[3] >> {(8 + n) % 32})] << {n}" for n in (0, 8, 16, 24)]
            self.advance = f"own[0] ^= rcon ^ {spelling.join(parts)};"
            self.advance += spelling.each(3, lambda i: f"own[{i} + 1] ^= own[{i}];")
        else:
            self.advance = "u8 *b = (u8 *)own; b[0] ^= rcon;"
            self.advance += spelling.each(4, lambda i: f"b[{i}] ^= {box}[b[12 + ({i} + 1) % 4]];")
            self.advance += spelling.each(12, lambda i: f"b[{i} + 4] ^= b[{i}];")
        self.advance = f"{{ {self.advance} rcon = rcon << 1 ^ (rcon >> 7) * 0x1b; }}"


class _Cipher:
    def __init__(self, spelling: Spelling) -> None:
        w = self.w = spelling.w
        self.spelling = spelling
        direction = spelling.choose("encrypt", "encrypt", "decrypt", "straight decrypt")
        self.inverse = direction != "encrypt"
        self.round = "SKM" if direction == "straight decrypt" else "SMK"
        states = [*[ByteState] * (5 if spelling.is_for_chip else 1), WordState]
        self.state = w.pick(*states)(spelling, inverse=self.inverse)
        self.buffers = Buffers(spelling, self.state)
        self.keys = _Keys(spelling)
        self.blocks = ["s0", "s1"][: 1 + spelling.has("two blocks")]
        self._read_key = self.state.reader(is_key=True)
        self._has_helpers = w.chance(0.5)
        # The same state going the other way, which a flag chooses in each step.
        self._reverse = self.state.reversed() if spelling.has("direction flag") else None
        # Helpers may find the state through a global pointer.
        self._global = ""
        if self._has_helpers and w.chance(0.2):
            self._global = w.declare(f"static {self.state.pointer};")
            spelling.traits.append("global pointer")
        self._steps: dict[str, str | None] = {}
        spelling.traits += ["helpers"] * self._has_helpers

    def _on(self, block: str, text: str, buffer: str = "0") -> str:
        text = re.sub(r"\bs\b", block, text)
        return f"{{ const u8 *from = {buffer}; {text} }}\n"

    def _spell(self, name: str, state: State) -> str | None:
        spell: dict[str, Callable[[], str | None]] = {
            "S": state.substitute,
            "M": state.mix,
            "SM": state.substitute_and_mix,
            "K": lambda: self._read_key("^="),
        }
        return spell[name]()

    def _step(self, name: str) -> str:
        """A step on each block, or nothing if the state has no such step."""
        # Spelt anew now and then, so that a flaw may be in one round alone.
        if name not in self._steps or self.w.chance(0.15):
            self._steps[name] = self._spell(name, self.state)
            if self._reverse and name != "K" and (own := self._steps[name]):
                other = self._spell(name, self._reverse)
                self._steps[name] = f"if (flag) {{ {other} }} else {{ {own} }}"
        if (text := self._steps[name]) is None:
            return ""
        if self._has_helpers and self._global:
            helper = self.spelling.function(
                "void @(const u8 *buffer, int flag)", self._on(self._global, text, "buffer")
            )
            text = f"{self._global} = s; {helper}(from, flag);"
        elif self._has_helpers:
            signature = f"void @({self.state.pointer.replace('@', 's')}, const u8 *from, int flag)"
            text = f"{self.spelling.function(signature, text)}(s, from, flag);"
        buffer = self.keys.now if name == "K" else "0"
        text = "".join(self._on(block, text, buffer) for block in self.blocks)
        if name == "K":
            text += self.keys.advance + "".join(map(self.buffers.swap, self.blocks))
        return text + self._on(self.blocks[0], self.spelling.interruption(self.state.sample()))

    def steps(self, sequence: str) -> str:
        return "".join(
            self._step(name) or self._step("S") + self._step("M")
            for name in re.findall("SM|.", sequence)
        )

    def _counted(self, trips: str, body: str) -> str:
        kind = self.w.pick("int", "unsigned", "u8", "size_t")
        return self.w.pick(
            f"for ({kind} r = 0; r < {trips}; r++) {{\n{body}}}\n",
            f"for ({kind} r = {trips}; r > 0; r--) {{\n{body}}}\n",
            f"{{ {kind} r = {trips}; while (r--) {{\n{body}}} }}\n",
        )

    def loop(self) -> tuple[str, list[int]]:
        """All the rounds, and the values that `rounds` may have."""
        w, steps, one = self.w, self.steps, self.round
        usual = w.pick([10], [10, 12, 14], [2, 4, 6], [4])
        any_count = w.pick(usual, usual, [1, 2, 3, 5], [3])
        cut = w.pick(0, 0, 0, 1, 2)
        before, turned, after = f"K{one[:cut]}", one[cut:] + one[:cut], f"{one[cut:]}SK"
        match self.spelling.choose(
            *("loop", "loop", "loop", "two rounds a trip", "exit in mid-loop", "exit in mid-round"),
            *("skipped mix", "straight line", "tests of the size", "count in memory"),
        ):
            case "loop" if cut == 0:
                return steps("K") + self._counted("rounds - 1", steps(one)) + steps("SK"), any_count
            case "loop":
                self.spelling.traits.append(f"cut after {before}")
                return steps(before) + self._counted("rounds - 2", steps(turned)) + steps(
                    after
                ), usual
            case "two rounds a trip":
                body = self._counted("rounds / 2 - 1", steps(turned * 2))
                return steps(before) + body + steps(after), usual
            case "exit in mid-loop":
                body = f"{steps(one)} if (--r == 0) break; {steps(one)}"
                return f"{steps('K')} for (int r = rounds / 2;;) {{ {body} }} {steps('SK')}", usual
            case "exit in mid-round":
                first, rest = one.split("M")
                body = f"{steps(first)} if (r == rounds) break; {steps(f'M{rest}')}"
                return f"{steps('K')} for (u8 r = 1;; r++) {{ {body} }} {steps(rest)}", any_count
            case "skipped mix":
                first, rest = one.split("M")
                mix = f"if (r != rounds) {{ {steps('M')} }}"
                if w.chance(0.4):
                    self.spelling.traits.append("a test in each column")
                    text = self.state.mix("r != rounds")
                    mix = "".join(self._on(block, text) for block in self.blocks)
                body = f"{steps(first)} {mix} {steps(rest)}"
                return f"{steps('K')} for (u32 r = 1; r <= rounds; r++) {{ {body} }}", any_count
            case "straight line":
                count = w.between(1, 3)
                return steps(f"K{one * (count - 1)}{w.pick('SK', 'SK', one, 'S')}"), [count]
            case "tests of the size":
                tests = f"if (rounds > 2) {{ {steps(one)} if (rounds > 3) {{ {steps(one)} }} }}"
                return steps(f"K{one}") + tests + steps("SK"), [2, 3, 4]
            case _:
                # A store to the state may change the count, which is read on each trip.
                loop = f"for (unsigned r = 1; r <= first_key[15] % 8; r++) {{ {steps(one)} }}"
                return steps("K") + loop + steps("SK"), [8]

    def core(self) -> Core:
        spelling, state = self.spelling, self.state
        read = state.reader(is_key=False)("=")
        text = "int flag = *key & 1;" if self._reverse else "int flag = 0;"
        for n, block in enumerate(self.blocks):
            text += self.buffers.declare(block, f"out + {16 * n}") + spelling.start(
                self._on(block, read, f"in + {16 * n}")
            )
        rounds, counts = self.loop()
        text += f"{self.keys.setup}\n{rounds}"
        for n, block in enumerate(self.blocks):
            columns = self.w.between(1, 3) if spelling.has("partial output") else 4
            text += self._on(block, state.write(f"out + {16 * n}", columns))
            text += self.buffers.finish(block)
        name = "AES decryption" if self.inverse else "AES encryption"
        return Core(name, text, counts, self.keys.bytes, 16 * len(self.blocks))


def core(spelling: Spelling) -> Core:
    return _Cipher(spelling).core()
