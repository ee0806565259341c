"""Parses the command line, and turns every failure into a message and an exit status."""

import argparse
import os
import signal
import sys
from types import FrameType

from .commands import bench, ct_check, explain, mca, run, time
from .errors import Error

_COMMANDS = {
    "run": run,
    "time": time,
    "mca": mca,
    "bench": bench,
    "explain": explain,
    "ct-check": ct_check,
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="crypto-ext",
        description="Run, time and benchmark RISC-V code built with clang -mcrypto-ext.",
        epilog="'crypto-ext COMMAND --help' describes a command.",
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, module in _COMMANDS.items():
        description = module.__doc__ or ""
        subparser = subparsers.add_parser(
            name,
            help=description.splitlines()[0],
            description=description,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
            usage=getattr(module, "USAGE", None),
        )
        module.add_arguments(subparser)
        subparser.set_defaults(execute=module.execute)
    return parser


def _terminate(number: int, _frame: FrameType | None) -> None:
    """Unwinds, so that child processes and scratch files go too."""
    sys.exit(128 + number)


def main() -> int:
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _terminate)
    try:
        args = _parser().parse_args()
        status: int = args.execute(args)
        print(end="", flush=True)
        return status
    except Error as error:
        message = str(error)
    except BrokenPipeError:
        _discard_output()
        return 128 + signal.SIGPIPE
    except OSError as error:
        _discard_output()
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except KeyboardInterrupt:
        print("crypto-ext: interrupted", file=sys.stderr)
        return 128 + signal.SIGINT
    print(f"crypto-ext: error: {message}", file=sys.stderr)
    return 1


def _discard_output() -> None:
    """Keeps Python's flush at exit from failing on standard output a second time."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
