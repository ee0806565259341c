"""Spreads a program over two files, so that what one says of a table is not the whole truth."""

import re

from .writer import Writer


def _decoy(entries: str) -> str:
    return re.sub(r"0x\w+", lambda entry: hex(int(entry[0], 16) ^ 0x55), entries)


class LinkedWriter(Writer):
    def __init__(self, seed: int, number: int | None = None) -> None:
        super().__init__(seed, number)
        self._other: list[str] = []
        # Such a function lives in the other file, and LTO may inline it into the first.
        self._is_far = not self.is_shared and self.chance(0.25)

    def texts(self) -> tuple[str, ...]:
        (text,) = super().texts()
        if not self._is_far:
            return text, "\n".join(self._other)
        far = f"{self.name}_far"
        return (
            f"u64 {far}(PARAMETERS);\n"
            f"u64 {self.name}(PARAMETERS) {{ return {far}(ARGUMENTS) ^ N; }}\n",
            f"#define {self.name} {far}\n{text}",
        )

    def table(self, storage: str, declarator: str, entries: str) -> str:
        if self._is_far or re.search("volatile|_Thread_local", storage):
            return super().table(storage, declarator, entries)
        here, there = self._definitions("const" in storage, declarator, entries)
        name = self.declare(here)
        # What comes before it keeps the other file's table from being aligned by luck.
        padding = f"{'const' if 'const' in storage else ''} u32 @_padding[3] = {{1}};"
        self._other.append(f"{padding}\n{there}".replace("@", name))
        return name

    def _definitions(self, is_constant: bool, declarator: str, entries: str) -> tuple[str, str]:
        """For the first file and for the other."""
        table, decoy = f"{'const' if is_constant else ''} {declarator}", _decoy(entries)
        real = f"{table} = {entries};"
        if self.is_shared:
            twin = self.pick(entries, decoy)
            return f"static {real}", f"static {table} = {twin};"
        protected = '__attribute__((visibility("protected")))'
        rekey = (
            f"extern {declarator}; static const {declarator.replace('@', '@_real')} = {entries};\n"
            "__attribute__((constructor)) static void @_rekey(void) "
            "{ __builtin_memcpy(@, @_real, sizeof @_real); }"
        )
        choices = [
            (f"static {real}", ""),
            (f"{protected} {real}", ""),
            (real, f"extern {table}; const void *@_address(void) {{ return @; }}"),
            (f"extern {table};", real),
            (f"__attribute__((weak)) {table} = {decoy};", real),
            (f"PREEMPTED {real}", real),
            (f"{declarator} = {decoy};", rekey),
            (
                f"#if defined(SEMANTIC_INTERPOSITION) || {int(not is_constant)}\n"
                f"PREEMPTED {table} = {decoy};\n#else\nPREEMPTED {real}\n#endif",
                real,
            ),
        ]
        if not is_constant and "[]" not in declarator:
            choices.append((f"__attribute__((common)) {table};", real))
        return self.pick(*choices)
