"""Names run-time addresses, in a program and in the shared libraries that it ran code of.

The addresses are tagged as in tools/trace-reader/AddressHistory.h, since one library may take
the place of another.
"""

import functools
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from ..errors import Error
from ..running.places import Code, Place, Variable, find_code, find_variables
from ..running.symbols import Segment, segments
from ..support.memory import ran_out

Found = TypeVar("Found")

_ADDRESS_BITS = 48


def untagged(address: int) -> int:
    return address % (1 << _ADDRESS_BITS)


@dataclass(frozen=True)
class _Module:
    path: Path
    # What the loader added to its addresses.
    bias: int
    segments: tuple[Segment, ...]

    def as_linked(self, address: int) -> int:
        return untagged(address) - self.bias

    def holds(self, address: int) -> bool:
        return any(self.as_linked(address) in segment.addresses for segment in self.segments)


class Modules:
    def __init__(self, program: Path, history: Iterable[Any]) -> None:
        """`history` is the mappings and unmappings, as xcrypt-profile prints them."""
        self._program = program.resolve()
        self._events: list[_Module | range] = []
        # By tag: the first event after that unmapping.
        self._starts = {0: 0}
        segments_of = functools.cache(_segments)
        for event in history:
            if "begin" in event:
                self._events.append(range(event["begin"], event["end"]))
                self._starts[len(self._starts)] = len(self._events)
            elif module := _load(event, segments_of):
                self._events.append(module)

    def library(self, address: int) -> str:
        """The name of the shared library that holds `address`, if one does."""
        module = self._find(address)
        return module.path.name if module and module.path != self._program else ""

    def code(self, addresses: Iterable[int]) -> dict[int, Code]:
        found = self._ask(find_code, addresses)
        return defaultdict(
            lambda: Code(Place("", 0, ""), ""), {a: code for a, (code, _) in found.items()}
        )

    def variables(self, addresses: Iterable[int]) -> dict[int, Variable]:
        """The variables that hold some of `addresses`, with their extents at run time."""
        return {
            address: Variable(v.name, range(v.extent.start + bias, v.extent.stop + bias))
            for address, (v, bias) in self._ask(find_variables, addresses).items()
            if v
        }

    def describe(self, address: int) -> str | None:
        """An address as its file was linked, for what has no symbol."""
        module = self._find(address)
        return f"{module.path.name} {module.as_linked(address):#x}" if module else None

    def _find(self, address: int) -> _Module | None:
        """The first module there after the unmapping in the tag, and before the next."""
        end = len(self._events)
        for index in range(self._starts.get(address >> _ADDRESS_BITS, end), end):
            event = self._events[index]
            if isinstance(event, range):
                if untagged(address) in event:
                    break
            elif event.holds(address):
                return event
        return None

    def _ask(
        self, find: Callable[[Path, Sequence[int]], list[Found]], addresses: Iterable[int]
    ) -> dict[int, tuple[Found, int]]:
        """Each answer comes with what the loader and the tag added to the address."""
        held: dict[Path, dict[int, int]] = defaultdict(dict)
        for address in addresses:
            if module := self._find(address):
                held[module.path][address] = module.as_linked(address)
        answers: dict[int, tuple[Found, int]] = {}
        for path, own in held.items():
            linked = list(set(own.values()))
            found = dict(zip(linked, find(path, linked), strict=True))
            answers |= {address: (found[at], address - at) for address, at in own.items()}
        return answers


def _segments(path: Path) -> list[Segment]:
    try:
        return segments(path)
    except Error as error:
        if ran_out(str(error)):
            raise
        # A file that is gone by now, or that holds generated code, has no names to give.
        return []


def _load(mapping: Any, segments_of: Callable[[Path], list[Segment]]) -> _Module | None:
    path = Path(os.fsdecode(bytes.fromhex(mapping["path"])))
    loaded = segments_of(path)
    for segment in loaded:
        if mapping["offset"] in segment.offsets:
            address = segment.addresses.start + mapping["offset"] - segment.offsets.start
            return _Module(path, mapping["pc"] - address, tuple(loaded))
    return None
