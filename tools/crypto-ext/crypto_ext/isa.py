"""An instruction set as a value, read from an ISA string or asked of the compiler."""

import functools
import re
from dataclasses import dataclass

from .errors import Error
from .toolchain import BIN, built, call


@dataclass(frozen=True)
class Isa:
    xlen: int
    # With all that they imply.
    extensions: frozenset[str]

    @staticmethod
    def parse(text: str) -> "Isa":
        """Takes the normal form, as in rv32i2p1_m2p0."""
        names = (re.sub(r"\d+p\d+$", "", part) for part in text[4:].split("_"))
        return Isa(int(text[2:4]), frozenset(names))

    @property
    def march(self) -> str:
        names = sorted(self.extensions, key=lambda name: (name not in ("i", "e"), len(name), name))
        return f"-march=rv{self.xlen}{'_'.join(names)}"

    def beyond(self, other: "Isa") -> list[str]:
        return sorted(self.extensions - other.extensions)


def is_xcrypt(extension: str) -> bool:
    return extension.startswith("xcrypt")


@functools.cache
def enabled_by(flags: tuple[str, ...]) -> Isa:
    """What clang makes of the flags, however they are spelt."""
    query = ["-menable-experimental-extensions", "-w", "--print-enabled-extensions"]
    try:
        listing = call([built(BIN / "clang"), *flags, *query], "cannot compile with these flags")
    except Error as error:
        # The query also prints clang's version, which explains nothing.
        raise Error(
            re.sub(r"(?s)\n[^\n]*clang version .*?InstalledDir:[^\n]*", "", str(error))
        ) from None
    if not (found := re.search(r"^ISA String: (rv\w+)", listing, re.MULTILINE)):
        raise Error("these flags do not compile for RISC-V; leave --target out of them")
    return Isa.parse(found[1])
