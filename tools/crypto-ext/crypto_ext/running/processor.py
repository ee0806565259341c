"""Chooses the processor that QEMU emulates for a program and its libraries.

A standard extension whose encodings mean nothing else is always on, so that it also serves code
that declares nothing. The files decide the rest: the vector length, and the extensions that take
over another's encodings.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations

from ..errors import Error
from .elf import Executable

MAX_VLEN = 1024

# On, and reported to every program. The first two lines are QEMU's own default.
_BASE = (
    "i", "m", "a", "f", "d", "c", "h", "zba", "zbb", "zbc", "zbs", "zfa", "zawrs", "zicbom",
    "zicbop", "zicboz", "zicntr", "zicsr", "zifencei", "zihpm", "zihintntl", "zihintpause",
    "v", "zbkb", "zbkc", "zbkx", "zkn", "zknd", "zkne", "zknh", "zksed", "zksh",
)  # fmt: skip
# On, but hwprobe reports one only to a program that requires it, so that a library that picks its
# code at run time picks what the cores can time. Each has its bit in RISCV_HWPROBE_KEY_IMA_EXT_0.
_UNREPORTED = {
    "zkt": 16, "zvbb": 17, "zvbc": 18, "zvkb": 19, "zvkg": 20, "zvkned": 21, "zvknha": 22,
    "zvknhb": 23, "zvksed": 24, "zvksh": 25, "zvkt": 26, "zfh": 27, "zfhmin": 28, "zvfh": 30,
    "zvfhmin": 31, "zacas": 34, "zicond": 35, "zimop": 42, "zcb": 44, "zcmop": 47, "zfbfmin": 52,
    "zvfbfmin": 53, "zvfbfwma": 54, "zabha": 58,
    "zalasr": None, "zkr": None,
}  # fmt: skip
# On only where a file names them.
_ON_REQUEST = (
    "zama16b", "ztso", "zcmp", "zcmt", "xventanacondops", "xtheadba", "xtheadbb", "xtheadbs",
    "xtheadcmo", "xtheadcondmov", "xtheadfmemidx", "xtheadmac", "xtheadmemidx", "xtheadmempair",
    "xtheadsync", "xmipscbop", "xmipscmov", "xmipslsp", "zilsd",
)  # fmt: skip
# Parts and bundles of the above, promises about memory, hints, and what only privileged code sees.
_IMPLICIT = re.compile(
    r"[beg]|zmmul|zaamo|zalrsc|zc[adef]|zk|zks|zvk[ns][cg]?|zve(32[xf]|64[xfd])"
    r"|zic64b|zicc(amo[ac]|if|lsm|rse)|za(64|128)rs|zicfi(lp|ss)|s\w+"
    r"|xsfcease|xsifivec(flush|discard)dlone|xsf[ms]clic"
    # No C leads to it, and a processor that has it should still run compiled code.
    r"|xsmtvdot"
)
_VECTOR_LENGTH = re.compile(r"zvl(\d{1,9})b")

_IN_INTEGER_REGISTERS = {"zfinx", "zdinx", "zhinx", "zhinxmin"}
_IN_FLOAT_REGISTERS = re.compile(r"[fdgv]|zc[df]|zv?f(a|h|bf).*|zve(32f|64[fd])")
# These take the encodings of c.fld and c.fsd, or of their sp-relative forms.
_REPLACING_ZCD = {"zce", "zcmp", "zcmt", "xwchc"}

# Which of custom-0 to custom-3 each family of vendor extensions uses.
_CUSTOM_OPCODES = [
    ("xcrypt", "xcryptvptlu", {0, 1, 2}),
    ("xcrypt", "xcrypt.*", {0, 1}),
    ("xthead", "xthead.*", {0}),
    ("xventana", "xventanacondops", {3}),
    ("xsf", "xsfv(cp|fnr|fw|q).*", {2}),
    ("xmips", "xmips(cbop|cmov|lsp)", {0}),
    ("xsmt", "xsmtvdot", {1}),
    ("xandes", "xandesperf", {0, 1, 2}),
    ("xandes", "xandes.*", {2}),
    ("xrivos", "xrivos.*", {2}),
    ("xqci", "xqci(a|ac|bm|cli|cm|cs|io|lsm|sls)?", {0, 1, 2}),
    ("xcv", "xcv(bi|elw)", {0}),
    ("xcv", "xcvmem", {0, 1}),
    ("xcv", "xcvalu", {1}),
    ("xcv", "xcv(mac|bitmanip)", {1, 2}),
    ("xcv", "xcvsimd", {3}),
]


@dataclass(frozen=True)
class Processor:
    xlen: int
    # All that the files name, and those of them that some file cannot do without.
    extensions: frozenset[str]
    required: frozenset[str]

    @property
    def arch(self) -> str:
        """The names of the extensions, joined by underscores."""
        return "_".join(sorted(self.extensions))

    @property
    def vlen(self) -> int:
        return max([128, *map(_vector_length, self.extensions)])

    @property
    def switches(self) -> dict[str, bool]:
        """The extensions that QEMU is told to turn on or off."""
        named = self.extensions | ({"zcmp", "zcmt"} if "zce" in self.extensions else set())
        on = [*_BASE, *_UNREPORTED, *(name for name in _ON_REQUEST if name in named)]
        switches = dict.fromkeys(on, True)
        if named & _IN_INTEGER_REGISTERS:
            switches = {name: not _IN_FLOAT_REGISTERS.fullmatch(name) for name in on}
            switches |= dict.fromkeys(["zfinx", "zdinx", "zhinx", "zve64x"], True)
        elif named & _REPLACING_ZCD:
            switches |= {"c": False, "zca": True, "zcf": self.xlen == 32}
        if "xwchc" in named:
            switches["zcb"] = False
        return switches

    @property
    def cpu_option(self) -> str:
        """The value of QEMU's ``-cpu``."""
        switches = (f"{name}={str(on).lower()}" for name, on in self.switches.items())
        return ",".join([f"rv{self.xlen}", *switches, f"vlen={self.vlen}"])

    @property
    def foreign_opcodes(self) -> int:
        """Bit n is set if custom-n belongs to another vendor."""
        uses = map(_custom_opcodes, self.extensions)
        return sum({1 << n for family, opcodes in uses if family != "xcrypt" for n in opcodes})

    @property
    def unreported(self) -> int:
        """The bits that hwprobe must not report."""
        hidden = (bit for name, bit in _UNREPORTED.items() if name not in self.required)
        return sum(1 << bit for bit in hidden if bit is not None)


def choose_processor(xlen: int, files: Mapping[str, Executable]) -> Processor:
    """One that can run all the `files`, which are keyed by the names to report."""
    users: dict[str, str] = {}
    for name, file in files.items():
        if file.xlen != xlen:
            raise Error(f"{name}: built for RV{file.xlen}, not RV{xlen}")
        # A function that needs a missing extension may never be called; if it is, it is named.
        if missing := sorted(each for each in file.required if not is_emulated(each)):
            raise Error(f"{name}: built for {', '.join(missing)}, which the emulator lacks")
        for extension in sorted(file.required | file.optional):
            if _vector_length(extension) > MAX_VLEN:
                longest = max(file.required | file.optional, key=_vector_length)
                raise Error(
                    f"{name}: built for {longest}, but the emulator's vector registers "
                    f"have at most {MAX_VLEN} bits"
                )
            users.setdefault(extension, name)
    _check_encodings(users)
    required = frozenset(each for file in files.values() for each in file.required)
    return Processor(xlen, frozenset(users), required)


def check_addition(running: Processor, name: str, library: Executable) -> None:
    """Checks a library that is loaded once the processor can no longer change."""
    alone = choose_processor(running.xlen, {name: library})
    _check_encodings(
        dict.fromkeys(sorted(running.extensions), "the program")
        | dict.fromkeys(sorted(alone.extensions - running.extensions), name)
    )

    def changes(extension: str) -> bool:
        wider = Processor(running.xlen, running.extensions | {extension}, running.required)
        return any(
            getattr(wider, part) != getattr(running, part)
            for part in ("cpu_option", "foreign_opcodes")
        )

    if needs := sorted(filter(changes, alone.extensions)):
        raise Error(
            f"{name}: built for {', '.join(needs)}, but the program started without that; "
            "link the program with this library, or build it for the same extensions"
        )


def is_emulated(extension: str) -> bool:
    return bool(
        extension in (*_BASE, *_UNREPORTED, *_ON_REQUEST, *_IN_INTEGER_REGISTERS)
        or _IMPLICIT.fullmatch(extension)
        or _VECTOR_LENGTH.fullmatch(extension)
        or extension.startswith("xcrypt")
    )


def _vector_length(extension: str) -> int:
    return int(match[1]) if (match := _VECTOR_LENGTH.fullmatch(extension)) else 0


def _custom_opcodes(extension: str) -> tuple[str, set[int]]:
    for family, pattern, opcodes in _CUSTOM_OPCODES:
        if re.fullmatch(pattern, extension):
            return family, opcodes
    return "", set()


def _check_encodings(users: Mapping[str, str]) -> None:
    """`users` names a file for each extension."""
    for first, second in _clashes(users):
        other = "" if users[first] == users[second] else f" of {users[second]}"
        raise Error(
            f"{users[first]}: {first} has the same encodings as {second}{other}, "
            "so no processor can run both"
        )


def _clashes(extensions: Iterable[str]) -> list[tuple[str, str]]:
    names = set(extensions)
    floats = sorted(filter(_IN_FLOAT_REGISTERS.fullmatch, names), key=lambda n: (len(n), n))
    pairs = [(one, other) for one in sorted(names & _IN_INTEGER_REGISTERS) for other in floats]
    if "zcd" in names or {"c", "d"} <= names:
        compressed = "zcd" if "zcd" in names else "c"
        pairs += [(one, compressed) for one in sorted(names & _REPLACING_ZCD)]
    if "xwchc" in names:
        pairs += [("xwchc", other) for other in ("zcb", "zce", "zcmp", "zcmt") if other in names]
    vendors = {name: uses for name in sorted(names) if (uses := _custom_opcodes(name))[1]}
    for (one, (family, opcodes)), (other, (rival, taken)) in combinations(vendors.items(), 2):
        if family != rival and opcodes & taken:
            pairs.append((one, other))
    return pairs
