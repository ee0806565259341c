"""A state that moves between two local arrays, whose pointers change places."""

import random

from .spelling import Spelling
from .states import State

_TWISTS = ("older state", "first buffer", "saved pointer", "swapped by data", "three buffers")


class Buffers:
    """Each part is empty for a state that stays where it is."""

    def __init__(self, spelling: Spelling, state: State) -> None:
        self._spelling, self._state = spelling, state
        # The other choices are the same with and without this one.
        own = random.Random(f"{spelling.w.seed}/{spelling.w.name}/buffers")
        self._are_two = state.is_local and own.random() < 0.35
        self._twist = own.choice([*[""] * 4, *_TWISTS[:2], *_TWISTS]) * self._are_two
        self._probe = own.randrange(state.elements[1])
        spelling.traits += ["two buffers"] * self._are_two + [self._twist] * bool(self._twist)

    def declare(self, s: str, out: str) -> str:
        if not self._are_two:
            return self._state.declare(s, out)
        kind, count = self._state.elements
        start = " = {0}" * bool(self._twist)
        return (
            "".join(f"{kind} {s}_{name}[{count}]{start};" for name in "abc")
            + f"{kind} *{s}_next = {s}_b, *{s}_spare = {s}_c, *{s}_saved = {s}_a;"
            + f"{self._state.pointer.replace('@', s)} = (void *){s}_a;"
        )

    def swap(self, s: str) -> str:
        if not self._are_two:
            return ""
        kind, count = self._state.elements
        move = self._spelling.each(count, lambda i: f"{s}_next[{i}] = old[{i}];")
        text = f"{kind} *old = ({kind} *){s}; {move} {s} = (void *){s}_next; {s}_next = old;"
        # So that it matters which array a later read finds.
        text += f"old[{self._probe}] += 1;" * bool(self._twist)
        match self._twist:
            case "older state":
                text = f"sum = sum * 3 + {s}_next[{self._probe}]; {text}"
            case "saved pointer":
                text += f"if (*first_key & 1) {s}_saved = old;"
            case "swapped by data":
                text = f"if ((({kind} *){s})[{self._probe}] & 1) {{ {text} }}"
            case "three buffers":
                text += f"{s}_next = {s}_spare; {s}_spare = old;"
        return f"{{ {text} }}\n"

    def finish(self, s: str) -> str:
        name = {"first buffer": "a", "saved pointer": "saved"}.get(self._twist)
        return f"sum = sum * 3 + {s}_{name}[{self._probe}];" if name else ""
