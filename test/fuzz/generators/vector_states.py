"""Vector rounds on several states, which take words from each other across loops and branches."""

from .ciphers import RoundTables
from .loops import assign, constant_lanes, network_round
from .subjects import Calls
from .writer import Writer

State = list[str]


class _States:
    def __init__(self, w: Writer) -> None:
        self.w, self.lanes, self.step = w, constant_lanes(w, 32), w.pick(1, 3)
        self.states = [[f"{name}{lane}" for lane in range(4)] for name in "abc"[: w.between(2, 3)]]

    def _stranger(self, word: str) -> str:
        """What may take the place of a word in a vector."""
        w = self.w
        return w.pick(
            *[w.pick(*w.pick(*self.states))] * 2,
            *("nonce", "nonce", "block", w.constant(32), f"C->Key[{w.between(0, 95)}]"),
            *(f"{word} + 1", f"{word} ^ nonce", f"__builtin_bswap32({word})"),
        )

    def _derive(self, target: State, source: State) -> None:
        w = self.w
        words = list(w.pick(source, source, source, source[1:] + source[:1], w.shuffled(source)))
        for lane in w.shuffled(range(4))[: w.pick(0, 1, 1, 1, 1, 2, 3)]:
            words[lane] = self._stranger(words[lane])
        assign(w, target, words)

    def _round(self, state: State, key: str) -> None:
        with self.w.exactly(self.w.chance(0.8)):
            columns = network_round(self.w, self.lanes, state, self.step)
        assign(self.w, state, [f"{sum} ^ key[{key} + {n}]" for n, sum in enumerate(columns)])

    def _rounds(self, state: State, source: State) -> None:
        w = self.w
        shape = w.between(0, 4)
        if shape == 0:
            self._round(state, "0")
            return
        counter = w.fresh("r")
        w.line(f"unsigned long {counter} = 0;")
        loop = ("do", f" while ({counter} < rounds);")
        with w.block(*(loop if shape > 1 else (f"while ({counter} < rounds)",))):
            self._round(state, f"4 * {counter}")
            if w.chance(0.15):
                with w.block(w.pick("", f"if ({counter} & 1)")):
                    self._derive(state, w.pick(state, source))
            w.line(f"{counter}++;")

    def _output(self, state: State) -> None:
        w = self.w
        if w.chance(0.8):
            at = 4 * w.between(0, 3)
            w.line(" ".join(f"out[{at + lane}] = {word};" for lane, word in enumerate(state)))
        else:
            w.line(" ".join(f"Sum = Sum * 3 + {word};" for word in state))

    def block(self) -> None:
        """The first state advances, and the others start from it before or after that."""
        w, (main, *others) = self.w, self.states
        early = [state for state in others if w.chance(0.7)]
        for state in early:
            with w.block(w.pick(*[""] * 5, "if (X >> block % 64 & 1)")):
                self._derive(state, main)
        for state in w.pick(self.states, self.states, w.shuffled(self.states)):
            if state is main and w.chance(0.6):
                self._round(main, "0")
            else:
                with w.block(w.pick(*[""] * 5, "if (Y >> block % 64 & 1)")):
                    if state is not main and state not in early:
                        self._derive(state, w.pick(*self.states))
                    self._rounds(state, main)
            self._output(state)
        if w.chance(0.2):
            self._derive(main, w.pick(*self.states))


def subject(w: Writer, _shared: RoundTables) -> Calls:
    states = _States(w)
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        w.line("u64 Sum = 0; u32 nonce = X, rounds = Y % 6;")
        w.line(f"const u32 *key = C->Key + {w.between(0, 4)};")
        for number, state in enumerate(states.states):
            start = w.pick("key[#]", "key[#]", f"Words[{4 * number} + #]", "X >> #")
            w.line(" ".join(f"u32 {s} = {start.replace('#', s[1])};" for s in state))
        with w.block("for (u32 block = 0; block < N; block++)"):
            w.line("u32 *out = Words + 16 * (block % 16);")
            states.block()
        w.line(f"return Sum + {w.pick('0', '0', 'a0', 'b3')};")
    return 96, 255
