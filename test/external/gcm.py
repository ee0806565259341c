"""Builds a small AES-GCM program from a library's unmodified sources."""

from dataclasses import dataclass
from pathlib import Path

from crypto_ext.bench.suite import load_suite
from crypto_ext.bench.workspace import prepare
from toolchain import compile_program

GCM = Path(__file__).resolve().parent / "Inputs" / "gcm"


@dataclass(frozen=True)
class Gcm:
    sources: tuple[str, ...]
    flags: tuple[str, ...] = ()


GCM_LIBRARIES = {
    "bearssl": Gcm(
        (
            "$source/src/aead/gcm.c",
            "$source/src/hash/ghash_ctmul.c",
            "$source/src/symcipher/aes_big_ctr.c",
            "$source/src/symcipher/aes_big_enc.c",
            "$source/src/symcipher/aes_common.c",
        ),
        # Its header declares the S-box without a length, so only the linker sees the size.
        ("-flto",),
    ),
    "wolfssl": Gcm(("$source/wolfcrypt/src/aes.c",), ("-DHAVE_AESGCM", "-DWC_NO_RNG")),
}


def gcm_flags(workspace):
    suite = workspace.suite
    own = GCM_LIBRARIES[suite.name].flags
    return [*workspace.include_flags(), *workspace.expand(suite.flags), *own]


def build_gcm(name, xlen, flags, output):
    workspace = prepare(load_suite(name), xlen)
    sources = [GCM / "main.c", GCM / f"{name}.c", *workspace.paths(GCM_LIBRARIES[name].sources)]
    own = ["-gline-tables-only", *gcm_flags(workspace), *workspace.suite.link_flags]
    return compile_program(sources, output, *own, *flags, xlen=xlen)
