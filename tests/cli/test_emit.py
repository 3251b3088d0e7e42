import json

import pytest

from tests.bank.items import write_item
from tests.cli.invoke import invoke


@pytest.mark.parametrize(
    ("language", "start"),
    [("python", "def clamp("), ("typescript", "function clamp("), ("Rust", "fn clamp(")],
)
def test_it_prints_the_source_and_needs_no_compiler(tmp_path, monkeypatch, language, start):
    monkeypatch.setenv("PATH", "")
    done = invoke("emit", write_item(tmp_path), "--lang", language)
    assert (done.exit_code, done.stderr) == (0, "")
    assert start in done.stdout


def test_a_mutant_is_the_original_with_its_one_change(tmp_path):
    item = write_item(tmp_path)
    row = next(
        r for r in json.loads(invoke("mutants", item, "--json").stdout)["mutants"] if r["after"] == "x >= top"
    )
    original = invoke("emit", item, "--lang", "python").stdout
    changed = invoke("emit", item, "--lang", "python", "--mutant", row["id"]).stdout
    assert changed == original.replace("x > top", "x >= top") != original


@pytest.mark.parametrize(
    ("options", "words"),
    [([], "--lang"), (["--lang", "c"], "python"), (["--lang", "rust", "--mutant", "x"], "has no mutant `x`")],
)
def test_a_missing_language_or_an_unknown_mutant_is_exit_2(tmp_path, options, words):
    done = invoke("emit", write_item(tmp_path), *options)
    assert (done.exit_code, done.stdout) == (2, "")
    assert words in done.stderr
