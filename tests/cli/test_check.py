import json
import shutil

import pytest

from generator.contest.paper.lifecycle import checked_bank
from generator.contest.settings import read_project
from generator.support import parallel
from tests.bank.items import FAILS_ITS_TEST, UNSTABLE, write_item
from tests.cli.invoke import invoke


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    monkeypatch.setattr(parallel, "cores", lambda: 1)


@pytest.mark.slow
def test_a_sound_item_passes_in_three_languages(tmp_path):
    done = invoke("check", write_item(tmp_path, settings="publish: 1"), "--json")
    found = json.loads(done.stdout)
    assert (done.exit_code, found["passed"], found["stability"]["origin"]) == (0, True, "stated")
    assert [(run["programs"], run["points"]) for run in found["languages"]] == [(2, 90)] * 3
    assert all(row.get("stable") == (row["band"] == "equivalent" or None) for row in found["mutants"])


@pytest.mark.slow
def test_all_runs_every_decided_mutant_and_a_derived_domain_is_printed(tmp_path):
    spec = "fn f(a: int) -> [int] { return repeat(a, 1024); } domain f { a: 0..2; }"
    done = invoke("check", write_item(tmp_path, spec=spec, brief=None, settings="publish: 0"), "--all")
    assert done.exit_code == 0
    assert "2 programs agree" in done.stdout and "stability {" in done.stdout


def test_an_unstable_mutant_fails_the_check_though_it_is_not_published(tmp_path):
    done = invoke("check", write_item(tmp_path, spec=UNSTABLE, settings="publish: 0"), "--json")
    found = json.loads(done.stdout)
    assert (done.exit_code, found["passed"]) == (1, False)
    assert False in [row.get("stable") for row in found["mutants"]]
    assert "not stable" in done.stderr


def test_every_spec_is_reported_and_an_error_outranks_a_failure(tmp_path):
    folders = [
        write_item(tmp_path, name, spec)
        for name, spec in (("a", FAILS_ITS_TEST), ("b", "fn"), ("c", UNSTABLE))
    ]
    done = invoke("check", *folders, "--json")
    assert done.exit_code == 2
    assert [json.loads(line)["spec"] for line in done.stdout.splitlines()] == [
        str(f / "spec.imp") for f in folders[::2]
    ]
    assert all(str(folder) in done.stderr for folder in folders)


@pytest.mark.slow
def test_a_missing_compiler_is_exit_3_and_no_pass(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    done = invoke("check", write_item(tmp_path, settings="publish: 0"))
    assert done.exit_code == 3
    assert "NOT CHECKED" in done.stdout and "rustc" in done.stderr


def test_a_domain_too_large_for_the_languages_is_refused(tmp_path):
    done = invoke("check", write_item(tmp_path, spec=UNSTABLE.replace("0..=2", "0..6_000_000")))
    assert done.exit_code == 2 and "for the three languages" in done.stderr


@pytest.mark.parametrize(
    ("config", "items"),
    [
        ("plugins: [search, veritem]", "items"),
        ("plugins:\n  - veritem:\n      items_dir: bank", "bank"),
        ("plugins:\n  veritem:\n    items_dir: !ENV [NO_SUCH_VARIABLE, bank]", "bank"),
    ],
)
def test_without_a_spec_it_checks_the_items_that_a_build_would(tmp_path, monkeypatch, config, items):
    (tmp_path / "mkdocs.yml").write_text(config)
    monkeypatch.chdir(write_item(tmp_path / items, spec="fn", brief=None))
    done = invoke("check")
    assert done.exit_code == 2
    assert f"{items}/clamp/spec.imp:1" in done.stderr and "has no brief.md" in done.stderr


@pytest.mark.parametrize(
    ("config", "words"),
    [
        (None, "veritem init"),
        ("site_name: x", "has no items"),
        ("a: [", "not a valid"),
        ("text", "not a valid"),
    ],
)
def test_nothing_to_check_is_exit_2(tmp_path, monkeypatch, config, words):
    (tmp_path / "items").mkdir()
    if config:
        (tmp_path / "mkdocs.yml").write_text(config)
    monkeypatch.chdir(tmp_path)
    done = invoke("check")
    assert done.exit_code == 2 and words in done.stderr


@pytest.mark.slow
def test_a_build_only_proves_an_item_that_has_passed_here_and_records_the_same(tmp_path):
    (tmp_path / "mkdocs.yml").write_text("site_name: x\nplugins:\n  - veritem:\n      languages: [python]\n")
    item, project = write_item(tmp_path / "items"), read_project(tmp_path)
    elsewhere, failing = write_item(tmp_path / "other"), write_item(tmp_path / "items", "bad", spec=UNSTABLE)
    for arguments in ([item, "--all"], [item, "--operators", "all"], [elsewhere], [failing]):
        assert invoke("check", *arguments).exit_code == (failing in arguments)
    assert not project.cache.exists()
    shutil.rmtree(failing)

    assert invoke("check", item / "spec.imp").exit_code == 0
    after_a_check = checked_bank(project)
    shutil.rmtree(project.cache)
    cold = checked_bank(project)
    assert set(after_a_check.seconds) == {"prove"} < set(cold.seconds)
    assert after_a_check.practice == cold.practice and cold.practice[0].proof_scope
