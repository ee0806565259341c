"""What a secure connection costs in cycles, and so which clock rate it needs.

The model is that of Fiskiran and Lee (2004), section 5: a handshake is its public-key operations,
and a record is one pass of a cipher and one of a hash.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from ..bench.plan import Comparison, Selection, make_plan
from ..bench.suite import load_suite
from ..cores.cores import Core

PUBLIC_KEY_SUITE = "public-key"


@dataclass(frozen=True)
class Handshake:
    """The kernels that each side runs. The server has one certificate, and the client its root."""

    server: tuple[str, ...]
    client: tuple[str, ...]
    sign: str
    verify: str

    def with_client_authentication(self) -> "Handshake":
        """The client signs, and the server checks that signature and a certificate."""
        server = (*self.server, self.verify, self.verify)
        return replace(self, server=server, client=(*self.client, self.sign))

    @property
    def sides(self) -> dict[str, tuple[str, ...]]:
        return {"server": self.server, "client": self.client}

    def cycles(self, kernels: Mapping[str, int]) -> dict[str, int]:
        return {side: sum(kernels[k] for k in steps) for side, steps in self.sides.items()}


def _agreement(agree: str, scheme: str, ephemeral: bool) -> Handshake:
    """To make a key pair costs as much as to agree on a secret."""
    sign, verify = f"{scheme}-sign", f"{scheme}-verify"
    if ephemeral:
        return Handshake((agree, sign, agree), (verify, verify, agree, agree), sign, verify)
    return Handshake((agree,), (verify, agree, agree), sign, verify)


HANDSHAKES = {
    # In RSA, to decrypt is to sign, and to verify is to encrypt.
    "rsa": Handshake(("rsa-sign",), ("rsa-encrypt", "rsa-encrypt"), "rsa-sign", "rsa-encrypt"),
    "dh": _agreement("dh", "dsa", ephemeral=False),
    "dhe": _agreement("dh", "dsa", ephemeral=True),
    "ecdh": _agreement("ecdh", "ecdsa", ephemeral=False),
    "ecdhe": _agreement("ecdh", "ecdsa", ephemeral=True),
}


def public_key_comparisons(
    kernels: Iterable[str],
    cores: Sequence[str | Core],
    xlens: Sequence[int],
    baseline: str = "rotates",
    ext: str = "full",
) -> list[Comparison]:
    suite = load_suite(PUBLIC_KEY_SUITE)
    selection = Selection([suite], list(kernels), cores, xlens, [baseline], [ext], [1])
    return make_plan(selection).comparisons


def handshakes_a_second(cycles: float, clock: float) -> float:
    return clock / cycles


def clock_for_latency(cycles: float, seconds: float) -> float:
    return cycles / seconds


def link_rate(cycles_a_byte: float, clock: float) -> float:
    """In bits a second."""
    return 8 * clock / cycles_a_byte


def clock_for_link(cycles_a_byte: float, bits_a_second: float) -> float:
    return cycles_a_byte * bits_a_second / 8
