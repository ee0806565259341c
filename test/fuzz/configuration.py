"""The compiler options that programs are built with."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from crypto_ext.target import BASELINES, SUB_EXTENSIONS, XLENS, Target

T = TypeVar("T")

CONSTANT_TIME = "-mcrypto-ext-constant-time"

_LEVELS = ("-O1", "-O2", "-O2", "-O3", "-O3", "-Os", "-Oz")
_SCALAR_EXTENSIONS = [name for name in SUB_EXTENSIONS if name != "vptlu"]
# What a second file adds to the flags of the first.
OTHER_FILE = (
    *("", "-O0", "-Os", "-fno-lto", "-fno-crypto-idioms", "-mno-crypto-ext", "-mno-crypto-ext"),
    *("-mcrypto-ext=burke -mtune=cx-4w-plus", "-mcrypto-ext=full -mtune=cx-1w"),
)


def _deal(number: int, name: str, choices: Sequence[T]) -> T:
    """Deals from shuffled decks, so that even a short run of numbers sees every choice."""
    deck, card = divmod(number, len(choices))
    return random.Random(f"{name}/{deck}").sample(choices, len(choices))[card]


def _target(number: int) -> Target:
    some = ",".join(random.Random(number).sample(_SCALAR_EXTENSIONS, 3))
    return Target(
        xlen=_deal(number, "xlen", XLENS),
        baseline=_deal(number, "baseline", list(BASELINES)),
        core=_deal(number, "core", ["cx-1w", "cx-1w", "cx-4w", "cx-4w-plus"]),
        ext=_deal(number, "ext", [*["full"] * 4, "burke", "pax", "pax", "none", some]),
    )


def _flags(
    number: int,
    target: Target,
    modes: Sequence[bool] = (True, False, False),
    levels: Sequence[str] = _LEVELS,
) -> list[str]:
    constant_time = target.ext in ("full", "pax") and _deal(number, "mode", modes)
    return [
        *([CONSTANT_TIME] if constant_time else []),
        *(flag for flag in target.flags() if flag not in ("-O2", "-mno-scalar-strict-align")),
        *_general_flags(number, levels),
    ]


def _general_flags(number: int, levels: Sequence[str] = _LEVELS) -> list[str]:
    return [
        _deal(number, "level", levels),
        _deal(number, "alignment", ["-mscalar-strict-align", "-mno-scalar-strict-align"]),
        _deal(number, "lto", ["-fno-lto", "-fno-lto", "-fno-lto", "-flto", "-flto=thin"]),
        _deal(number, "debug", ["-g0", "-g0", "-g0", "-g"]),
        _deal(number, "aliasing", [*["-fstrict-aliasing"] * 3, "-fno-strict-aliasing"]),
    ]


def flags_for(number: int) -> list[str]:
    return _flags(number, _target(number))


def carryless_flags_for(number: int) -> list[str]:
    pairs = _deal(number, "pairs", [True, False, False])
    target = replace(_target(number), extensions=("zbkc",), mul_pairs=pairs)
    return [*_flags(number, target), "-fforce-enable-int128"]


def constant_time_flags_for(number: int) -> list[str]:
    target = replace(_target(number), ext=_deal(number, "ext", ["full", "pax"]))
    return [*_flags(number, target, modes=(True,)), "-fforce-enable-int128"]


def _with_vectors(number: int, target: Target) -> Target:
    # With all of V, the vectorisers run too. RV32's C library has the wrong ABI for it.
    has_v = target.xlen == 64 and _deal(number, "v", [True, False])
    return replace(
        target,
        core="cx-1w-128",
        ext=_deal(number, "vector ext", ["full", "full", "pax"]),
        extensions=("v",) * has_v,
        vectors=True,
    )


def vector_flags_for(number: int) -> list[str]:
    return _flags(number, _with_vectors(number, _target(number)))


def _mixed_flags(number: int, target: Target) -> list[str]:
    has_vectors = _deal(number, "vectors", [True, False, False, False, False])
    return _flags(number, _with_vectors(number, target) if has_vectors else target)


def mixed_flags_for(number: int) -> list[str]:
    """With vectors now and then."""
    return _mixed_flags(number, _target(number))


def hosted_flags_for(number: int) -> list[str]:
    """The same on RV64 only, which has a C++ library."""
    flags = _mixed_flags(number, replace(_target(number), xlen=64))
    # A file may have V without XCrypt, and GCC 12 cannot unwind such frames by sp alone.
    has_v = any(flag.startswith("-march=") and "v" in flag.split("_") for flag in flags)
    return [*flags, *["-fno-omit-frame-pointer"] * has_v]


def secret_flags_for(number: int) -> list[str]:
    """Constant-time mode, on RV32 and RV64 in turns, with extensions that change the selects."""
    xlen, turn = XLENS[number % 2], number // 2

    def deal(name: str, *choices: str) -> str:
        return _deal(turn, f"{name}/{xlen}", choices)

    # The vendors' extensions share XCrypt's opcodes.
    profile = deal("profile", "", "", "=pax", "=full,vptlu")
    mode = deal("mode", *[f"-mcrypto-ext{profile}"] * 3, *["-fcrypto-idioms"] * 2)
    tunings = ("generic", "cx-1w", "cx-4w", "sifive-7-series", "rocket")
    vendors = ["_xtheadcondmov_xtheadmemidx", "_xventanacondops"] * (mode == "-fcrypto-idioms")
    march = [
        deal("vectors", *["rv32imac", "rv32imac", "rv32gc", "rv32gcv"])
        if xlen == 32
        else deal("vectors", "rv64gc", "rv64gc", "rv64gcv"),
        deal("bitmanip", "", "", "_zbb", "_zba_zbb_zbs", "_zbkb"),
        deal("prefetch", "", "_zicbop"),
        deal("select", "", "", "", "_zicond", "_zicond", *vendors[: xlen // 32]),
    ]
    return [
        *(["--target=riscv32-unknown-elf", "-mabi=ilp32"] * (xlen == 32)),
        *(f"-march={''.join(march)}", mode, CONSTANT_TIME),
        deal("level", "-O1", "-O2", "-O2", "-O3", "-Os", "-Oz"),
        f"-mtune={'cx-1w-128' if 'vptlu' in mode else deal('tune', *tunings)}",
        deal("alignment", "-mscalar-strict-align", "-mno-scalar-strict-align"),
        deal("lto", "-fno-lto", "-fno-lto", "-fno-lto", "-flto", "-flto=thin"),
        deal("debug", "-g0", "-gline-tables-only", "-gline-tables-only", "-g"),
        *deal("frame", "", "", "", "-fno-omit-frame-pointer", "-funroll-loops").split(),
    ]


@dataclass(frozen=True)
class Focus:
    """For programs that are about one rewrite: the profiles and cores with which it is made."""

    machines: Sequence[tuple[str, str]]
    # Whether to use constant-time mode, where the profile has it.
    modes: Sequence[bool] = (True, False, False)
    levels: Sequence[str] = ("-O1", *["-O2", "-O3"] * 4, "-Os")

    def flags_for(self, number: int) -> list[str]:
        ext, core = _deal(number, "machine", self.machines)
        target = replace(_target(number), ext=ext, core=core, vectors=core == "cx-1w-128")
        return _flags(number, target, self.modes, self.levels)


_VECTORS = [("full", "cx-1w-128"), ("pax", "cx-1w-128")]
_ON_CHIP = [("full", "cx-1w"), ("pax", "cx-1w")]
_ALIGNING = [("burke", "cx-4w"), ("burke", "cx-4w-plus")]

VECTOR_ROUNDS = Focus(_VECTORS, (True, *[False] * 4))
ON_CHIP = Focus([*_ON_CHIP * 2, ("full", "cx-4w"), *_VECTORS])
MOSTLY_CONSTANT_TIME = Focus([*_ON_CHIP * 2, *_VECTORS, ("full", "cx-4w")], (True, True, False))
# A loop's tables move on chip, or to the stack.
PRIVATE_TABLES = Focus([*_ON_CHIP, ("full", "cx-4w"), _ALIGNING[0]])
ALIGNED_TABLES = Focus(_ALIGNING)
SBOXES = Focus([*_ALIGNING, ("burke", "cx-1w"), ("full", "cx-1w")], (False,))
BYTE_LOOPS = Focus([*_ON_CHIP, ("full", "cx-4w"), ("none", "cx-1w")], (True, *[False] * 4))
SBOX_CACHES = Focus([("burke", "cx-4w-plus"), ("full", "cx-4w-plus")], (False,))


@dataclass(frozen=True)
class Ratified:
    """For programs that become standard instructions: mostly -fcrypto-idioms by itself."""

    # Each is the end of an -march.
    extensions: Sequence[str]

    def flags_for(self, number: int) -> list[str]:
        xlen = _deal(number, "xlen", XLENS)
        march = [
            "rv32imc" if xlen == 32 else "rv64gc",
            *_deal(number, "bitmanip", [[], ["zbb"], ["zba_zbb_zbs"], ["zba_zbb_zbs"]]),
            _deal(number, "extensions", self.extensions),
        ]
        profiles = [f"-mcrypto-ext={profile}" for profile in ("full", "full", "pax", "burke")]
        mode = _deal(number, "family", [*["-fcrypto-idioms"] * 8, *profiles])
        constant_time = "burke" not in mode and _deal(number, "mode", [True, *[False] * 4])
        cores = ["cx-1w", "cx-1w", "cx-4w", "cx-1w-128", "generic"]
        return [
            *(["--target=riscv32-unknown-elf", "-mabi=ilp32"] * (xlen == 32)),
            *(f"-march={'_'.join(march)}", mode, *[CONSTANT_TIME] * constant_time),
            f"-mtune={_deal(number, 'core', cores)}",
            *_general_flags(number),
        ]


ROUNDS = Ratified(
    [
        *(*["zkn_zks"] * 4, "zkn", "zks", "zkne", "zknd", "zkne_zknd_zksed"),
        *("v_zvkned", "zve64x_zvl128b_zvkned_zvkb", "v_zkn_zks_zvkned_zvkb", "v_zkn_zks"),
        "zve32x_zvl128b_zvkned",
    ]
)


def chip_round_flags_for(number: int) -> list[str]:
    """The on-chip tables with no Zkn, and the options under which rounds may go there."""
    xlen = XLENS[number % 2]
    march = "rv32imc" if xlen == 32 else "rv64gc"
    return [
        *(["--target=riscv32-unknown-elf", "-mabi=ilp32"] * (xlen == 32)),
        f"-march={march}{_deal(number, 'bitmanip', ['', '_zbb', '_zba_zbb_zbs'])}",
        f"-mcrypto-ext={('full', 'pax')[number // 2 % 2]}",
        f"-mtune={_deal(number, 'core', ['cx-1w', 'cx-1w', 'cx-1w', 'cx-4w'])}",
        *_general_flags(number, ("-O1", "-O2", "-O2", "-O3")),
    ]


_BLOCKS = Focus(
    [*_ON_CHIP, *[("full", "cx-1w"), ("full", "cx-4w")] * 2, _VECTORS[0], ("burke", "cx-1w")],
    (True, *[False] * 5),
)
WORD_MAPS = Focus([*_ON_CHIP * 2, ("full", "cx-1w"), ("full", "cx-4w"), ("burke", "cx-1w")])
STREAMS = Focus([*_ON_CHIP, *[("full", "cx-1w")] * 2, ("full", "cx-4w")], (True, *[False] * 4))


def block_flags_for(number: int) -> list[str]:
    """With the standard extensions in one build of eight."""
    if number % 8 == 7:
        return ROUNDS.flags_for(number // 8)
    flags = _BLOCKS.flags_for(number)
    # Without a base pointer, the room in which that mode saves the tables is part of the frame.
    reserves = CONSTANT_TIME in flags and _deal(number, "base pointer", [True, False])
    return flags + ["-ffixed-x9"] * reserves


_WATCHED = Focus(
    [*[("full", "cx-1w")] * 3, ("full", "cx-4w"), ("pax,watch", "cx-1w"), _VECTORS[0]],
    (False,),
    ("-O1", "-O2", "-O2", "-O3"),
)


def watched_flags_for(number: int) -> list[str]:
    flags = _WATCHED.flags_for(number)
    # RV32's C library cannot find a thread-local table from such code.
    is_pic = "--target=riscv64-linux-gnu" in flags and _deal(number, "position", [True, False])
    return flags + ["-fPIC"] * is_pic


def branch_flags_for(number: int) -> list[str]:
    """Under strict alignment, with which the passes test addresses."""
    return [*Focus([*_ON_CHIP, _ALIGNING[0]], (False,)).flags_for(number), "-mscalar-strict-align"]


def linear_loop_flags_for(number: int) -> list[str]:
    """With cx.xbox, or with standard extensions, in turns."""
    return (flags_for, Ratified(["zbkb", "zbkx", "zkn", "zicond"]).flags_for)[number % 2](
        number // 2
    )
