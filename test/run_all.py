"""Runs lit, then pytest (the linters are among its tests), and prints one total."""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from toolchain import STOCK_BIN

TESTS = Path(__file__).resolve().parent
LIT = str(STOCK_BIN / "lit")


@dataclass(frozen=True)
class Outcome:
    passed: int
    failed: list[str]


def run_suite(name: str, command: list[str], report_option: str) -> Outcome:
    """Runs a test runner that writes a JUnit report to the path after `report_option`.

    A skipped test has not passed. A runner that fails without blaming a test, or that finds
    none, is itself one failure.
    """
    print(f"== {name}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch) / "report.xml"
        try:
            status = subprocess.call([*command, f"{report_option}={report}"], cwd=TESTS.parent)
            cases = list(ElementTree.parse(report).iter("testcase"))
        except (OSError, ElementTree.ParseError) as error:
            return Outcome(0, [f"{name} left no report: {error}"])
    failed = [
        f"{case.get('classname')}: {case.get('name')}"
        for case in cases
        if any(child.tag in ("failure", "error", "skipped") for child in case)
    ]
    passed = len(cases) - len(failed)
    if not failed and (status != 0 or not cases):
        failed.append(f"{name} ran {len(cases)} tests and exited with status {status}")
    return Outcome(passed, failed)


def summarize(outcomes: list[Outcome]) -> int:
    """Prints the failures and the total; returns the exit status."""
    failed = [name for outcome in outcomes for name in outcome.failed]
    for name in failed:
        print(f"FAILED {name}")
    print(f"{sum(outcome.passed for outcome in outcomes)} passed, {len(failed)} failed")
    return 1 if failed else 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run test", description="Run every test and linter.")
    parser.add_argument(
        "--full", action="store_true", help="add the long campaigns, and lint every file afresh"
    )
    args = parser.parse_args()
    workers = str(len(os.sched_getaffinity(0)))
    lit = [sys.executable, LIT, "--verbose", "--workers", workers, str(TESTS)]
    pytest = [sys.executable, "-m", "pytest", "--quiet", "-n", workers]
    if args.full:
        pytest.append("--full")
    return summarize(
        [run_suite("lit", lit, "--xunit-xml-output"), run_suite("pytest", pytest, "--junitxml")]
    )


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
