import csv
import hashlib
import io
import json

import pytest

from generator.contest.json_sheets import json_sheet
from generator.contest.results import Answer
from generator.contest.sheets import collect
from tests.contest.openings import COMMITMENT, opening_of

PAPER = opening_of().paper
HEADER = "candidate,question,answer,confidence\n"
CLEAN = f"""{HEADER}Zoë,KTRW-01,yes,0.85
Zoë,KTRW-05,no,
Zoë,KTRW-09,B>A>D>C,
Zoë,KTRW-10,"[[1, 2], 1, true] @ python:12",
007,KTRW-01,no,0.85
007,KTRW-02,,
"""
ROWS = list(csv.reader(io.StringIO(CLEAN)))
ANSWERS = {
    "Zoë": {
        "KTRW-01": Answer(yes=True, confidence=0.85),
        "KTRW-05": Answer(yes=False),
        "KTRW-09": Answer(order="BADC"),
        "KTRW-10": Answer(point=((1, 2), 1, True), language="python", line=12),
    },
    "007": {"KTRW-01": Answer(yes=False, confidence=0.85)},
}


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def page_sheet(**changes):
    return json.dumps(json.loads(json_sheet(PAPER, COMMITMENT, "Zoë", ANSWERS["Zoë"], "ab" * 16)) | changes)


@pytest.fixture
def collected(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def collect_files(**files):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return collect([tmp_path.relative_to(tmp_path)], PAPER, COMMITMENT)

    return collect_files


FORMS = {
    "clean": CLEAN,
    "semicolons and decimal commas": written(ROWS, delimiter=";").replace("0.85", "0,85"),
    "quoted decimal commas": CLEAN.replace("0.85", '"0,85"'),
    "percentages": CLEAN.replace("0.85", "85%"),
    "a byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16 with tabs": written(ROWS, delimiter="\t").encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-be"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "decomposed accents": CLEAN.replace("ë", "e\u0308"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n,,,\n\n"),
    "a title": "Round 1; each candidate, each answer,,,\n\n" + CLEAN,
    "a separator line": "sep=;\n" + written(ROWS, delimiter=";"),
    "capitals": CLEAN.replace(HEADER, HEADER.upper()).replace("KTRW", "ktrw").replace("yes", "Yes"),
    "truth values": CLEAN.replace("yes", "TRUE").replace("no", "FALSE"),
    "another column order": written(row[::-1] for row in ROWS),
    "other columns": written(["", *row, "notes"] for row in ROWS),
    "every cell quoted and padded": written(ROWS, quoting=csv.QUOTE_ALL).replace('","', '" , "'),
    "numbers for questions": CLEAN.replace("KTRW-", "00"),
    "ids kept as text": CLEAN.replace("007", '="007"'),
    "a Markdown fence": f"```csv\n{CLEAN}```\n",
    "wide characters": CLEAN.replace("0.85", "８５％").replace("yes", "ｙｅｓ"),
    "short rows": CLEAN.replace(",\n", "\n"),
    "joined files": CLEAN.replace("007,KTRW-01", f"\ufeff{HEADER}007,KTRW-01"),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_spreadsheet_form_reads_like_the_clean_file(collected, form):
    found = collected(sheet=FORMS[form])
    assert {name: candidate.answers for name, candidate in found.candidates.items()} == ANSWERS
    assert found.problems == found.warnings == []


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("007,KTRW-03,maybe,0.7", "KTRW-03 (equivalence): the answer `maybe` is not"),
        ("007,KTRW-03,yes,85", "write `85%`"),
        ("007,KTRW-03,yes,0,85", "has more cells than the header"),
        ("007,KTRW-11,yes,1", "unknown question `KTRW-11`"),
        ("007,BCDF-01,yes,1", "a question of another paper"),
        ("007,1,no,0.85", "has already answered KTRW-01 (sheet: row 8)"),
        ("007,,yes,1", "names no question"),
        ("007", "if it is a note or a footer, delete it"),
        (",KTRW-03,yes,1", "names no candidate"),
    ],
)
def test_a_problem_is_placed_by_file_and_row_and_keeps_out_only_its_candidate(collected, row, message):
    found = collected(sheet=f"Title\n\n{CLEAN}{row}\n")
    (problem,) = map(str, found.problems)
    assert problem.startswith("sheet: row 10: ") and message in problem
    assert (list(found.candidates), found.not_scored) == (["Zoë"], ["007"])


def test_every_problem_is_reported(collected):
    found = collected(a=f"{HEADER}Ada,1,perhaps,1\nAda,2,yes,2\n", b=f"{HEADER}Bo,9,AB\n")
    assert [(p.file, p.row, p.candidate) for p in found.problems] == [
        ("a", 2, "Ada"),
        ("a", 3, "Ada"),
        ("b", 2, "Bo"),
    ]


def test_an_unclosed_quote_scores_nobody_whose_rows_it_may_have_swallowed(collected):
    found = collected(sheet=f'{CLEAN}Ada,1,"yes,1\nZoë,2,no,1\n')
    assert (found.candidates, found.not_scored) == ({}, ["007", "Zoë"])
    assert str(found.problems[0]).startswith("sheet: row 8: cannot be read from here on")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (HEADER, "no candidate under it"),
        ("Ada,1,yes,1\n", "has no header"),
        ("candidate,question,answer,Answer\nAda,1,yes,no\n", "row 1: has two `answer` columns"),
        (b"PK\x03\x04\x14\x00", "save it as CSV"),
        (b"\x89PNG\0\0\0", "is not text"),
        (f"{HEADER}A\x1b[2Jda,1,yes,1\n", "`A\ufffd[2Jda` holds a character"),
        ('{"candidate": "Ada"', "is not valid JSON"),
        ('{"candidate": "Ada", "candidate": "Bo"}', "gives `candidate` twice"),
        ('{"a":' * 100_000, "nested too deeply"),
        (page_sheet(candidate=" "), "with a name as its `candidate`"),
        (page_sheet(candidate="Ada", paper="BCDF"), "for another paper, `BCDF`"),
        (page_sheet(candidate="Ada", commitment="00" * 32), "for another paper: its commitment"),
        (page_sheet(candidate="Ada", format_version=2), "upgrade Veritem"),
        (page_sheet(candidate="Ada", answers={}), "no list of `answers`"),
        (
            page_sheet(candidate="Ada", answers=[{"question": "1", "anwser": "yes"}]),
            "row 1: is not an object",
        ),
    ],
    ids=lambda value: repr(value[:24]),
)
def test_a_bad_file_does_not_stop_the_others(collected, content, message):
    found = collected(bad=content, good=CLEAN)
    (problem,) = map(str, found.problems)
    assert problem.startswith("bad: ") and message in problem
    assert list(found.candidates) == ["Zoë", "007"]


def test_a_sheet_from_the_page_has_a_receipt_only_with_a_salt(collected):
    salted = page_sheet().encode("utf-8-sig")
    found = collected(a=salted, b=page_sheet(candidate="Bo", salt="")).candidates
    assert found["Zoë"].answers == found["Bo"].answers == ANSWERS["Zoë"]
    assert (found["Zoë"].receipt, found["Bo"].receipt) == (hashlib.sha256(salted).hexdigest(), None)


def test_a_second_sheet_from_one_candidate_is_a_repeated_answer(collected):
    found = collected(first=page_sheet(), second=page_sheet(salt="cd" * 16))
    assert found.not_scored == ["Zoë"]
    assert "second: row 1: `Zoë` has already answered KTRW-01 (first: row 1)" in str(found.problems[0])


@pytest.mark.parametrize(
    ("other", "warning"),
    [
        (page_sheet(), "b: repeats a exactly, and counts once"),
        (f"{HEADER}7,1,yes,1\n007,1,no,1\n", "`7` and `007` count as different candidates"),
        (f"{HEADER}zoë,1,yes,1\n", "`Zoë` and `zoë` count as different candidates"),
        (f"{HEADER}Zoë,2,yes,1\n", "`Zoë` is in several files, whose answers are joined: a, b"),
        (page_sheet(candidate="Ada", answers=[]), "b: `Ada` answered nothing"),
        (f"{HEADER}Ada,1,,\n", "b: `Ada` answered nothing"),
        (f"{HEADER}Ada,1,,0.9\nAda,5,no\n", "b: row 2: KTRW-01 has a confidence but no answer"),
    ],
    ids=lambda value: value[-20:],
)
def test_what_is_scored_but_may_be_a_slip_is_a_warning(collected, other, warning):
    found = collected(a=page_sheet(), b=other)
    (given,) = found.warnings
    assert warning in given and not found.problems


def test_a_folder_means_its_visible_files_each_once(tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "Ada").mkdir()
    for name in ("Ada/sheet.csv", ".DS_Store", "~$sheet.xlsx"):
        (tmp_path / name).write_text(CLEAN, encoding="utf-8")
    found = collect(
        [tmp_path, *(tmp_path / name for name in ("Ada/sheet.csv", "empty", "gone"))], PAPER, COMMITMENT
    )
    assert (len(found.candidates), found.warnings) == (2, [])
    assert [problem.message for problem in found.problems] == [
        "is a folder with no sheet in it",
        "cannot be read: No such file or directory",
    ]
