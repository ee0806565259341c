"""Whatever the prover accepts, among multiplications and their mutants, is one."""

import pytest

from cases import full
from proofs.mulmod_claims import false_claims, find_claims
from proofs.mulmod_programs import everything, mutants, originals


def test_every_spelling_is_proved():
    proved = {function.name for function, _ in find_claims(originals())}
    assert proved == {function.name for function in originals()}


@pytest.mark.full
def test_every_spelling_is_right_for_all_inputs(tmp_path):
    assert false_claims(find_claims(originals()), tmp_path, exhaust=True) == []


@pytest.mark.parametrize("exhaust", [False, full(True)])
def test_accepted_mutants_are_right(exhaust, tmp_path, record_property):
    functions = everything()
    claims = find_claims(functions)
    record_property("functions", len(functions))
    record_property("claims", len(claims))
    # Some changes make no difference, and most do.
    assert len(originals()) < len(claims) < len(functions) / 2
    assert false_claims(claims, tmp_path, exhaust) == []


def test_a_false_claim_is_refuted(tmp_path):
    named = {function.name: (function, claim) for function, claim in find_claims(originals())}
    dirty, dirty_claim = named["remainder_simplified"]
    wide, wide_claim = named["wide_key_simplified"]
    off_by_one = next(each for each in mutants(dirty) if "sub i32 0, " in each.text())
    claims = [
        (dirty, dirty_claim.partition(" in the low half")[0]),
        (wide, wide_claim.partition(", assuming")[0]),
        (off_by_one, dirty_claim),
    ]
    assert len(false_claims(claims, tmp_path)) == len(claims)
