"""What the families of functions on secrets share."""

from collections.abc import Callable

from ..writer import Writer


class SecretWriter(Writer):
    header = "fuzz-secrets.h"

    def __init__(self, seed: int, number: int) -> None:
        super().__init__(seed, number)
        self._elsewhere: list[str] = []

    def texts(self) -> tuple[str, ...]:
        """Each function seems to be a file of its own, so that diagnostics name it."""
        texts = (*super().texts(), "\n".join([*self._elsewhere, ""]))
        return tuple(f'#line 1 "{self.name}.c"\n{text}' for text in texts)

    def declare_elsewhere(self, declaration: str, definition: str) -> str:
        name = self.declare(declaration)
        self._elsewhere.append(definition.replace("@", name))
        return name

    def secret(self, width: int) -> str:
        """A variable of that width, which may be 128, that the optimiser knows nothing of."""
        if width == 128:
            return self.let(128, f"(u128){self.secret(64)} << 64 | {self.secret(64)}")
        memory = f"C->Longs[{self.between(0, 255)}]"
        state = f"{self.variable(width)} ^ {memory}"
        return self.let(width, self.pick("X", "Y", "X >> 9", "Y >> 23", memory, state))

    def value(self, width: int) -> str:
        """The same, or one with some bits known."""
        return self.secret(width) if width == 128 or self.chance(0.5) else self.operand(width)

    def condition(self) -> str:
        """An expression that is 0 or 1."""
        width = self.pick(8, 32, 32, 64, 64)
        a, b, sign = self.secret(width), self.value(width), self.pick("u", "s")
        return self.pick(
            f"({a} & 1)",
            f"({a} >> {self.between(1, width - 1)} & 1)",
            f"(({a} & {self.pick(1, 3, 0x84)}) == 0)",
            f"((s{width}){a} < 0)",
            f"({a} == {self.pick('0', b)})",
            f"(({sign}{width}){a} {self.pick('<', '<=', '>', '>=')} ({sign}{width}){b})",
        )

    def use(self, value: str, width: int) -> None:
        if width == 128:
            whole = self.let(128, value)
            value, width = f"(u64){whole} + 3 * (u64)({whole} >> 64)", 64
        self.consume(value, width)


Family = Callable[[SecretWriter], None]
