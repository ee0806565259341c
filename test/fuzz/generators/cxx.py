"""Writes any function as C++, in two files that each may have a copy of it and of its tables."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from .ciphers import RoundTables
from .lookups import context_table, field
from .subjects import Calls, any_subject
from .writer import Writer


class CxxWriter(Writer):
    header = "fuzz-cxx.h"

    def __init__(self, seed: int, number: int | None = None) -> None:
        super().__init__(seed, number)
        self._tables: list[str] = []

    def texts(self) -> tuple[str, ...]:
        """The functions become members of a class template."""
        declarations = "\n".join([*self._declarations, ""])
        # These make the other file define the tables, whether or not it has the code.
        uses = "".join(
            f"const volatile void *{self.fresh(f'{self.name}_use')}() {{ return {table}; }}\n"
            for table in self._tables
            if self.chance(0.7)
        )
        if self.is_shared:
            return declarations, declarations + uses
        name = f"{self.name}_class"
        members = [*self._lines, f"u64 run(PARAMETERS) {{ return {self.name}(ARGUMENTS); }}"]
        common = "\n".join(
            [f"{declarations}template <int> struct {name} : Cipher {{", *members, "};\n"]
        )
        return (
            f"{common}constexpr auto {self.name} = runAndCatch<{name}<0>>;\n",
            common + uses + self.pick("", "", f"template struct {name}<0>;\n"),
        )

    def declare(self, template: str) -> str:
        """Both files see it, so it must be one object or else private."""
        is_private = re.match(r"static (const|inline|__attribute__\(\(noinline)", template)
        shared = re.sub(r"^(static|__attribute__\(\(weak\)\))?", "inline ", template)
        return super().declare(template if is_private else shared)

    def table(self, storage: str, declarator: str, entries: str) -> str:
        qualifiers = " ".join(re.findall("const|volatile|_Thread_local", storage))
        member = f"{qualifiers} {declarator.replace('@', 'Entries')} = {entries};"
        image = f"static const {declarator.replace('@', '@_image')} = {entries};"
        choices = [
            (f"inline {qualifiers} {declarator} = {entries};", "@"),
            (f"template <int> struct @ {{ static inline {member} }};", "@<0>::Entries"),
            (f"inline auto &@() {{ static {member} return Entries; }}", "@()"),
        ]
        if qualifiers == "const":
            built = "const Constructed @_table(&@_image);"
            choices += [
                (f"inline constexpr {declarator} = {entries};", "@"),
                (f"namespace {{ constexpr {declarator} = {entries}; }}", "@"),
                self.pick(
                    (f"{image} inline {built}", "@_table.Entries"),
                    (
                        f"{image} inline auto &@() {{ static {built} return @_table.Entries; }}",
                        "@()",
                    ),
                ),
            ]
        definition, use = self.pick(*choices)
        self._tables.append(use.replace("@", super().declare(definition)))
        return self._tables[-1]

    @contextmanager
    def block(self, head: str, tail: str = "") -> Iterator[None]:
        """May add a call that throws before a loop, a handler, and an object to destroy."""
        if head.startswith("for") and "_Pragma" not in self._lines[-1] and self.chance(0.15):
            self.line("disturb(C, Y);")
        if self._depth and self.chance(0.15):
            head, tail = f"{head} try", f" catch (u32 Value) {{ C->I += Value; }}{tail}"
        with super().block(head, tail):
            if self.chance(0.1 if self._depth > 1 else 0.4):
                self.line(f"Guard {self.fresh('guard')}{{C}};")
            yield


def _lookup_loop(w: Writer) -> None:
    table = context_table(w)
    entries = [f"(u32){table.at(field(w, 'word', 32, at, table.bits))}" for at in (0, 8, 16, 24)]
    # With no test before the loop, a call that precedes it also ends the block that leads in.
    with w.block(f"for (unsigned k = 0; k {w.pick('< 40', '< 300', '<= N', '< N')}; k++)"):
        w.line(f"word += {w.join(entries, '^')} + k;")


def _rekeyed_loops(w: Writer) -> Calls:
    """Loops straight after calls that change their tables, and in those calls' handlers."""
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        w.line("u32 word = X; Guard guard{C};")
        for _ in range(w.between(1, 3)):
            if has_handler := w.chance(0.4):
                w.line("try {")
            w.line(
                w.pick("disturb(C, word);", "word ^= disturb(C, Y);", "if (X & 1) disturb(C, Y);")
            )
            _lookup_loop(w)
            if has_handler:
                w.line("} catch (...) {")
                _lookup_loop(w)
                w.line(w.pick("}", "if (word & 1) throw; }"))
        w.line("return word;")
    return 48, 255


def subject(w: Writer, shared: RoundTables) -> Calls:
    return _rekeyed_loops(w) if w.chance(0.15) else any_subject(w, shared)
