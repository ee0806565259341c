"""Small ciphers on one word, with random tables, for the Round analysis to describe."""

import random

from .sum_programs import SumBuilder


class _Cipher:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.b = SumBuilder(16)
        self.box = self.b.table(8, rng.sample(range(256), 256))
        self.words = self.b.table(16, [rng.getrandbits(16) for _ in range(256)])

    def look_up(self, x, byte, width):
        b = self.b
        index = b.resize(b.resize(b.binary("lshr", x, 8 * byte), 8), 64)
        return b.load(width, b.address(f"i{width}", self.box if width == 8 else self.words, index))

    def join(self, *bytes_):
        low, high = (self.b.resize(each, 16) for each in self.rng.sample(bytes_, 2))
        return self.b.binary("or", low, self.b.binary("shl", high, 8))

    def substitute(self, x):
        return self.join(self.look_up(x, 0, 8), self.look_up(x, 1, 8))

    def by_words(self, x):
        high = self.look_up(x, 1, 16)
        turned = self.b.call("fshl", high, high, self.rng.choice([8, 8, 3]))
        return self.b.binary("xor", self.look_up(x, 0, 16), turned)

    def by_bytes(self, x):
        b, first, second = self.b, self.look_up(x, 0, 8), self.look_up(x, 1, 8)
        both = b.binary("xor", first, second)
        reduction = b.select(b.compare("slt", both, 0), 0x1B, 0, 8)
        doubled = b.binary("xor", b.binary("shl", both, 1), reduction)
        return self.join(b.binary("xor", doubled, first), both)

    def round(self, x):
        rng, b = self.rng, self.b
        # The keys never cancel, or two lookups in a row could become one table.
        before = rng.choice(["%y", b.call("fshl", "%y", "%y", 5)])
        after = rng.choice([b.call("fshl", "%y", "%y", 3), 0x1234, 0])
        step = rng.choice([self.by_words, self.by_bytes, self.substitute])
        mixed = step(b.binary("xor", x, before))
        return b.binary("xor", rng.choice([mixed, b.call("bswap", mixed)]), after)


def straight_rounds(seed):
    cipher = _Cipher(seed)
    return cipher.b.finish(cipher.round(cipher.round("%x")))


def round_loop(seed):
    """A round before the loop, one in it, and one after it."""
    cipher = _Cipher(seed)
    b = cipher.b
    b.lines.append("entry:")
    first = cipher.round("%x")
    b.lines += ["br label %loop", "loop:"]
    place, phi = len(b.lines), b.add(16, "phi")
    following = cipher.round(phi)
    b.lines[place] = f"{phi} = phi i16 [ {first}, %entry ], [ {following}, %loop ]"
    b.lines += [f"br i1 {b.compare('eq', '%x', '%y')}, label %exit, label %loop", "exit:"]
    return b.finish(cipher.round(cipher.rng.choice([phi, following])))
