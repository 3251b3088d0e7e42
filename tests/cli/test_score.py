"""`veritem key` and `veritem score`, on a sealed project."""

import csv
import json
import shutil
import stat
from pathlib import Path

import pytest

from generator.contest.entries import read_entries
from generator.contest.settings import read_project
from generator.errors import BadInput
from tests.cli.invoke import invoke
from tests.contest.projects import contest_project, set_option, shared_contest
from tests.support.candidates import simulated_csv

FOLDER = Path("contest/round-1")


@pytest.fixture(autouse=True)
def _in_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(contest_project(tmp_path, "sealed"))


def sheet_of(*names, file="sheet.csv"):
    Path(file).write_text(
        simulated_csv(shared_contest().opening, dict.fromkeys(names, 0.6)), encoding="utf-8"
    )
    return file


def stored():
    return read_entries(read_project(Path()), shared_contest().commitment)


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_the_perfect_sheet_totals_100(flags):
    Path("key").write_text(invoke("key", "--sheet", *flags).stdout)
    done = invoke("score", "key", "--json")
    report = json.loads(done.stdout)
    assert (done.exit_code, report["format_version"], report["problems"]) == (0, 1, [])
    assert [(c["candidate"], c["total"], c["answered"]) for c in report["candidates"]] == [("key", 100, 8)]


def test_the_key_names_every_question():
    text = invoke("key").stdout
    assert all(question.id in text for question in shared_contest().opening.paper.questions)
    assert invoke("key", "--json").exit_code == 2


def test_a_bad_sheet_is_exit_2_and_the_others_are_scored():
    Path("bad.csv").write_text("candidate,question,answer\nBo,99,yes\n")
    done = invoke("score", "bad.csv", sheet_of("Ada"), "missing.csv")
    assert done.exit_code == 2
    assert "Ada" in done.stdout and "Bo" not in done.stdout
    for line in ("bad.csv: row 2: unknown question `99`", "missing.csv: cannot be read", "Not scored: `Bo`."):
        assert line in done.stderr
    report = json.loads(invoke("score", "bad.csv", "sheet.csv", "--json").stdout)
    assert (report["not_scored"], report["problems"][0]["row"], len(stored())) == (["Bo"], 2, 1)


def test_a_run_replaces_the_last_keeps_it_and_says_who_is_gone():
    assert stored() is None
    invoke("score", sheet_of("Ada", "Bo"))
    first, (ada, _) = (FOLDER / "entries.json").read_bytes(), stored()
    assert "No longer in the results: `Bo`" in invoke("score", sheet_of("Ada")).stderr
    invoke("score", "sheet.csv")
    assert invoke("score", "mistyped.csv").exit_code == 2
    assert stored() == (ada,)
    assert (FOLDER / "entries.previous.json").read_bytes() == first
    for name in ("entries.json", "entries.previous.json", "scores.csv"):
        assert stat.S_IMODE((FOLDER / name).stat().st_mode) == 0o600


def test_entries_that_are_damaged_or_for_another_paper_are_refused_until_scored_again():
    invoke("score", sheet_of("Ada"))
    with pytest.raises(BadInput, match="holds answers to another paper"):
        read_entries(read_project(Path()), "00" * 32)
    (FOLDER / "entries.json").write_text("{")
    with pytest.raises(BadInput, match="is damaged"):
        stored()
    assert invoke("score", "sheet.csv").exit_code == 0
    assert len(stored()) == 1


def test_names_stay_text_in_the_organisers_csv():
    risky, plain = (
        ["007", "=1+1", "@SUM(A1)", "-2", "+44 20", "1e5", "TRUE", "MAR1"],
        ["Zoë", "Mary; =1", "May"],
    )
    invoke("score", sheet_of(*risky, *plain))
    with (FOLDER / "scores.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["candidate"] for row in rows} == {*(f"'{name}" for name in risky), *plain}
    assert {row["pseudonym"] for row in rows} == {entry.pseudonym for entry in stored()}
    for row in rows:
        points = [float(value) for column, value in row.items() if column.endswith("_points")]
        assert float(row["total"]) == pytest.approx(sum(points), abs=1e-5)


def test_a_void_question_is_left_out():
    opening = shared_contest().opening
    name, wrong = opening.truths[0].question, "no" if opening.truths[0].yes else "yes"
    Path("sheet.csv").write_text(f"candidate,question,answer,confidence\nAda,{name},{wrong},1\n")
    before = json.loads(invoke("score", "sheet.csv", "--json").stdout)
    invoke("void", name, "--reason", "Unclear")
    after = json.loads(invoke("score", "sheet.csv", "--json").stdout)
    assert before["candidates"][0]["total"] < 0 == after["candidates"][0]["total"]
    assert after["void"] == [name]


def test_a_void_brings_the_organisers_csv_up_to_date():
    invoke("score", sheet_of("Ada", "Bo"))
    before = (FOLDER / "scores.csv").read_bytes()
    invoke("void", "1", "--reason", "Unclear")
    voided = (FOLDER / "scores.csv").read_bytes()
    invoke("score", "sheet.csv")
    assert before != voided == (FOLDER / "scores.csv").read_bytes()


def test_before_any_paper_score_makes_no_secret_and_key_says_that_it_did():
    shutil.rmtree("contest")
    done = invoke("score", sheet_of("Ada"))
    assert (done.exit_code, Path("contest").exists()) == (2, False)
    assert "has drawn no paper" in done.stderr
    set_option(Path(), "questions", "{predict: 1}")
    said = invoke("key", "--sheet").stderr
    assert "Made the secret" in said and "is not sealed" in said


def test_a_paper_that_is_not_sealed_is_scored_with_a_warning():
    shutil.rmtree(FOLDER)
    done = invoke("score", sheet_of("Ada"))
    assert (done.exit_code, len(stored())) == (0, 1)
    assert "is not sealed" in done.stderr
