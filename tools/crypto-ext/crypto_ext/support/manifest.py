"""Typed access to a versioned TOML file, with errors that name the file, line and key."""

import re
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from ..errors import Error
from .toml_lines import key_lines

VERSION = 1
_MAX_CHARACTERS = 1 << 20

Value = TypeVar("Value")

_TYPE_NAMES = {str: "a string", int: "an integer", list: "an array", dict: "a table"}
_NAME = re.compile(r"[a-z0-9][a-z0-9_.+-]*")


@dataclass(frozen=True)
class Table:
    path: Path
    # Dotted, with a trailing dot unless this is the top level.
    prefix: str
    values: dict[str, Any]
    # The whole file.
    text: str = ""

    def error(self, key: str, problem: str) -> Error:
        line = _line_of(self.prefix + key, self.text)
        return Error(f"{self.path}: {f'line {line}: ' * bool(line)}{self.prefix}{key}: {problem}")

    def allow(self, *keys: str) -> None:
        for key in self.values:
            if key not in keys:
                raise self.error(key, f"unknown key; choose from {', '.join(keys)}")

    def get(self, key: str, kind: type[Value], default: Value | None = None) -> Value:
        """The value of `key`, which is required unless it has a default."""
        value = self.values.get(key, default)
        if value is None:
            raise self.error(key, "missing")
        return self._checked(key, value, kind)

    def array(self, key: str, kind: type[Value]) -> tuple[Value, ...]:
        items = self.get(key, list, [])
        return tuple(self._checked(f"{key}[{i}]", item, kind) for i, item in enumerate(items))

    def table(self, key: str) -> "Table":
        return replace(self, prefix=f"{self.prefix}{key}.", values=self.get(key, dict, {}))

    def tables(self, key: str) -> list["Table"]:
        items = enumerate(self.array(key, dict))
        return [replace(self, prefix=f"{self.prefix}{key}[{i}].", values=item) for i, item in items]

    def named_tables(self, key: str) -> dict[str, "Table"]:
        """The tables under `key`, whose names can be written on the command line."""
        parent = self.table(key)
        for name in parent.values:
            if not _NAME.fullmatch(name):
                raise parent.error(name, "a name takes lower-case letters, digits and _.+-")
        return {name: parent.table(name) for name in parent.values}

    def _checked(self, key: str, value: object, kind: type[Value]) -> Value:
        if not isinstance(value, kind) or isinstance(value, bool):
            raise self.error(key, f"must be {_TYPE_NAMES[kind]}, not {value!r}")
        if kind is str and "\0" in str(value):
            raise self.error(key, "holds a NUL character")
        return value


def _line_of(key: str, text: str) -> int | None:
    """A key that is missing has the line of the table that lacks it."""
    lines, name = key_lines(text), f".{key}"
    return lines.get(name) or lines.get(name.rpartition(".")[0])


def read_manifest(path: Path) -> Table:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(_MAX_CHARACTERS + 1)
        if len(text) > _MAX_CHARACTERS:
            raise Error(f"{path}: longer than the limit of {_MAX_CHARACTERS} characters")
        top = Table(path, "", tomllib.loads(text), text)
    except OSError as error:
        raise Error(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise Error(f"{path}: not UTF-8 text") from None
    except ValueError as error:
        raise Error(f"{path}: {error}") from None
    except RecursionError:
        raise Error(f"{path}: nested too deeply") from None
    if (version := top.get("version", int)) != VERSION:
        raise top.error("version", f"is {version}, but this crypto-ext reads version {VERSION}")
    return top
