"""The program, with its arguments, that ends a command line."""

import argparse
from pathlib import Path

from ...errors import Error
from ...running.emulator import SpeltPath


def add_program(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "command",
        nargs=argparse.REMAINDER,
        metavar="PROGRAM [ARGS...]",
        help="a RISC-V ELF program and its arguments",
    )


def program_and_arguments(args: argparse.Namespace) -> tuple[Path, list[str]]:
    command = after_separator(args.command)
    if not command:
        raise Error("no program given")
    return SpeltPath.of(command[0]), command[1:]


def after_separator(words: list[str]) -> list[str]:
    """The rest of a command line, without the ``--`` that may introduce it."""
    return words[1:] if words[:1] == ["--"] else words
