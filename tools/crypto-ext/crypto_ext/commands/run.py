"""Run an RV64 or RV32 program that may use the cx instructions.

The program, static or dynamic, runs under QEMU with Zba, Zbb, Zbs, Zbkb, Zbkc and Zkn as well.
Its standard streams, signals and exit status are those of this command.

example:
  clang -O2 -mcrypto-ext aes.c -o aes && crypto-ext run ./aes < plain > cipher
"""

import argparse
import os
import signal

from ..emulator import qemu_command
from .options import add_program, program_and_arguments

USAGE = "%(prog)s [-h] PROGRAM [ARGS...]"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_program(parser)


def execute(args: argparse.Namespace) -> int:
    command = qemu_command(*program_and_arguments(args))
    # Python ignores these two, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execv(command[0], command)
