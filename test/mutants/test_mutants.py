"""The fuzzer and the proofs notice faults that are planted in the passes' source."""

import os
import re
from functools import cache
from unittest import mock

import pytest

from fuzz.driven import MachineProgram
from fuzz.generators.subjects import generate
from fuzz.kinds import KINDS
from fuzz.leaks import BranchProgram
from fuzz.program import INPUTS, Findings
from mutants import library
from mutants.faults import (
    FAULTS,
    FOR_THE_FUZZER,
    IN_THE_BIT_FLOW,
    IN_THE_PROVER,
    IN_THE_ROUNDS,
    IN_THE_SUMS,
    ON_CHIP,
)
from proofs import (
    bit_claims,
    bit_programs,
    mulmod_claims,
    mulmod_programs,
    round_claims,
    round_programs,
    sum_claims,
    sum_programs,
)
from toolchain import BIN, ROOT, run

FUNCTIONS = range(1, 51)
MAX_PROGRAMS, MAX_FUNCTIONS = 6, 8
# These report on code, check it, or choose among passes or among rewrites that are all right.
CHANGE_NO_CODE = {"Candidates", "Check", "ChipRemarks", "KeepBranchless", "Layout", "MarkRegions"}
CHANGE_NO_CODE |= {"Guesses", "KeepCiphersWhole", "KeepIdioms", "KeyOrder", "Passes", "RegionMarks"}


def test_every_transform_has_a_fault():
    transforms = {path.stem for path in ROOT.glob("passes/Transforms/**/*.cpp")}
    assert transforms - {fault.file for fault in FOR_THE_FUZZER} == CHANGE_NO_CODE


def test_every_fault_still_has_its_place():
    for fault in FAULTS:
        start, end = fault.span()
        assert fault.path.read_text()[start:end] != fault.wrong


@pytest.fixture(scope="module")
def planted():
    folder = library.build()
    return lambda fault: mock.patch.dict(os.environ, library.environment(folder, fault))


@pytest.fixture(scope="module")
def affected(planted, tmp_path_factory):
    """Finds the functions of a program whose code a fault changes, to save building the rest."""

    @cache
    def optimised(kind, seed, flags):
        (source,) = generate(seed, FUNCTIONS, KINDS[kind].subject, KINDS[kind].writer)
        module = tmp_path_factory.mktemp(kind) / "program.bc"
        options = ["-w", f"-I{INPUTS}", "-c", "-emit-llvm", "-xc", "-"]
        run(BIN / "clang", *flags, *options, "-o", module, input=source)
        return module

    @cache
    def definitions(module, fault):
        options = ["-xcrypt-widen-tables", "-xcrypt-table-budget=1000000", "-disable-verify"]
        with planted(fault):
            done = run(BIN / "opt", "-passes=xcrypt-idioms", *options, "-S", module, check=False)
        text = re.sub(r"[#!]\d+|maps\.\d+", "", done.stdout)
        return set(re.findall(r"^define .*?^}|^@.*?$", text, re.M | re.S))

    def find(fault, seed):
        # Nearly all of these are rewritten.
        if fault.spelling or fault.kind.endswith("rounds"):
            kind = KINDS[fault.kind]
            source, *_ = generate(seed, FUNCTIONS, kind.subject, kind.writer)
            return list(map(int, re.findall(rf"^// f(\d+): .*{fault.spelling}", source, re.M)))
        # These programs are about one fault, which may lie in the optimiser's pipeline.
        if issubclass(KINDS[fault.kind], MachineProgram | BranchProgram):
            return list(FUNCTIONS)
        module = optimised(fault.kind, seed, fault.flags)
        changed = definitions(module, None) - definitions(module, fault)
        names = (re.search(r"@f(\d+)", each) for each in changed)
        return sorted({int(name[1]) for name in names if name})

    return find


def failures(kind, seed, functions, flags, folder):
    findings = Findings()
    KINDS[kind](seed, functions, folder).check(flags, findings)
    return findings.failures


@pytest.mark.full
def test_the_library_is_right_until_a_fault_is_picked(planted, tmp_path):
    with planted(None):
        assert failures("c", 0, FUNCTIONS, ON_CHIP, tmp_path) == []


@pytest.mark.full
@pytest.mark.parametrize("fault", FOR_THE_FUZZER, ids=str)
def test_the_fuzzer_notices(fault, planted, affected, tmp_path, record_property):
    tried = 0
    for seed in range(MAX_PROGRAMS):
        functions = affected(fault, seed)[:MAX_FUNCTIONS]
        tried += len(functions)
        with planted(fault):
            found = functions and failures(fault.kind, seed, functions, fault.flags, tmp_path)
        if found:
            with planted(None):
                assert failures(fault.kind, seed, functions, fault.flags, tmp_path) == []
            record_property("caught", str(found[0]))
            return
    pytest.fail(f"the fault survived in {tried} functions that it changed")


@pytest.mark.full
@pytest.mark.parametrize("fault", IN_THE_BIT_FLOW, ids=str)
def test_z3_notices(fault, planted):
    functions = [*bit_programs.every_move([7, 16]), *bit_programs.every_join(2)]
    with planted(fault), pytest.raises(AssertionError, match="wrong for"):
        bit_claims.prove_claims(functions)


@pytest.mark.full
@pytest.mark.parametrize("fault", IN_THE_SUMS, ids=str)
def test_z3_notices_a_wrong_sum(fault, planted):
    functions = [
        *bit_programs.every_join(1),
        *sum_programs.every_range_test(),
        *map(sum_programs.random_loop, range(30)),
        *map(sum_programs.random_mix, range(200)),
    ]
    with planted(fault), pytest.raises(AssertionError, match="wrong for"):
        sum_claims.prove_claims(functions)


@pytest.mark.full
@pytest.mark.parametrize("fault", IN_THE_ROUNDS, ids=str)
def test_z3_notices_a_wrong_round(fault, planted):
    with planted(fault), pytest.raises(AssertionError, match="wrong for"):
        round_claims.prove_claims([round_programs.straight_rounds(0)])


@cache
def sound_claims():
    return set(mulmod_claims.find_claims(mulmod_programs.everything()))


@pytest.mark.full
@pytest.mark.parametrize("fault", IN_THE_PROVER, ids=str)
def test_trying_inputs_notices(fault, planted, tmp_path):
    known = sound_claims()
    with planted(fault):
        claims = mulmod_claims.find_claims(mulmod_programs.everything())
    new = [claim for claim in claims if claim not in known]
    assert mulmod_claims.false_claims(new[:40], tmp_path)
