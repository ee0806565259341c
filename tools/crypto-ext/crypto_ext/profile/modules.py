"""Names run-time addresses, in a program and in the shared libraries that it ran code of."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from ..errors import Error
from ..running.places import Code, Place, Variable, find_code, find_variables
from ..running.symbols import Segment, segments

Found = TypeVar("Found")


@dataclass(frozen=True)
class _Module:
    path: Path
    # What the loader added to its addresses.
    bias: int
    segments: tuple[Segment, ...]

    def holds(self, address: int) -> bool:
        return any(address - self.bias in segment.addresses for segment in self.segments)


class Modules:
    def __init__(self, program: Path, mappings: Iterable[Any]) -> None:
        """`mappings` are as xcrypt-profile prints them."""
        self._program = program.resolve()
        self._modules = [module for mapping in mappings if (module := _load(mapping))]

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
        return f"{module.path.name} {address - module.bias:#x}" if module else None

    def _find(self, address: int) -> _Module | None:
        return next((module for module in self._modules if module.holds(address)), None)

    def _ask(
        self, find: Callable[[Path, Sequence[int]], list[Found]], addresses: Iterable[int]
    ) -> dict[int, tuple[Found, int]]:
        """Each answer comes with its module's bias."""
        held = defaultdict(list)
        for address in addresses:
            if module := self._find(address):
                held[module].append(address)
        answers: dict[int, tuple[Found, int]] = {}
        for module, own in held.items():
            found = find(module.path, [address - module.bias for address in own])
            answers |= {a: (answer, module.bias) for a, answer in zip(own, found, strict=True)}
        return answers


def _load(mapping: Any) -> _Module | None:
    path = Path(os.fsdecode(bytes.fromhex(mapping["path"])))
    try:
        loaded = segments(path)
    except Error:
        # A file that is gone by now, or that holds generated code, has no names to give.
        return None
    for segment in loaded:
        if mapping["offset"] in segment.offsets:
            address = segment.addresses.start + mapping["offset"] - segment.offsets.start
            return _Module(path, mapping["pc"] - address, tuple(loaded))
    return None
