"""An error in a TOML file names its own line, and does so quickly."""

import time
import tomllib

import pytest

from crypto_ext.bench.suite import load_suite
from crypto_ext.errors import Error
from crypto_ext.support.toml_lines import key_lines
from toolchain import ROOT

# Each value that is a number is that of its line.
TRICKY = '''a = 1 # b = [
"b.c" . 'd' = 2
text = """
x = "]" \\"""
[not.a.table]"""""
raw = \'\'\'
# \'\'\'
when = 1979-05-27 07:32:00Z
list = [ # ]
  10, [10,
  11],
  { k = 12, "\\u0041".z = [
    13, ] },
]
[[t]]
v = 16
[[t.u]]
[[ t ]]
[[t.u]]
v = 20
[t.w]
v = 22'''


def leaves(name, value):
    if isinstance(value, dict):
        return [leaf for key, item in value.items() for leaf in leaves(f"{name}.{key}", item)]
    if isinstance(value, list):
        return [leaf for i, item in enumerate(value) for leaf in leaves(f"{name}[{i}]", item)]
    return [(name, value)]


def test_every_form_of_key_and_value_has_its_line():
    numbers = {name: v for name, v in leaves("", tomllib.loads(TRICKY)) if isinstance(v, int)}
    lines = key_lines(TRICKY)
    assert len(numbers) == 10
    assert {name: lines[name] for name in numbers} == numbers


def test_every_key_of_the_projects_own_files_has_a_line():
    for path in [
        *ROOT.glob("suites/*/*.toml"),
        *ROOT.glob("cores/*.toml"),
        ROOT / "pyproject.toml",
    ]:
        text = path.read_text()
        assert dict(leaves("", tomllib.loads(text))).keys() <= key_lines(text).keys()


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ('{ input = "00", ouput = "00" }', "answers[9999].ouput: unknown key"),
        ('{ input = "00", output = "0g" }', "answers[9999].output: must be pairs"),
        ('{ input = "00" }', "answers[9999].output: missing"),
    ],
)
def test_a_typo_in_the_last_of_many_inline_answers(tmp_path, last, message):
    answers = '{ input = "00", output = "00" },\n' * 9999
    head = 'version = 1\n[algorithms.h]\nkind = "hash"\nanswers = [\n'
    (tmp_path / "suite.toml").write_text(f"{head}{answers}{last}\n]\n")
    start = time.process_time()
    with pytest.raises(Error) as error:
        load_suite(str(tmp_path))
    assert time.process_time() - start < 5
    assert f"line 10004: algorithms.h.{message}" in str(error.value)
