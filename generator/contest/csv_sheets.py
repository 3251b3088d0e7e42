"""CSV sheets, as spreadsheets save them."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence

from generator.contest.answers import answer_text
from generator.contest.csv_tables import (
    header_places,
    heading,
    lines_of,
    records,
    row_number,
    stray_cells,
    unreadable,
)
from generator.contest.paper import Paper
from generator.contest.results import Answer
from generator.contest.rows import Row, Sheet

COLUMNS = ("candidate", "question", "answer", "confidence")
_NEEDED = COLUMNS[:3]  # a paper may have no question that takes a confidence


def csv_sheet(paper: Paper, candidates: Mapping[str, Mapping[str, Answer]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS)
    for name, answers in candidates.items():
        for question in paper.questions:
            answer = answers.get(question.id)
            confidence = f"{answer.confidence:g}" if answer and answer.confidence else ""
            writer.writerow(
                [name, question.id, answer_text(question.kind, answer) if answer else "", confidence]
            )
    return text.getvalue()


def read_csv_sheet(text: str) -> Sheet:
    """Raises ValueError if it has no header."""
    lines = lines_of(text)
    for start, delimiter in header_places(lines):
        if _is_header(lines[start].split(delimiter)):
            return Sheet(list(_rows(records(lines[start:], delimiter), row_number(lines, start))))
    raise ValueError(f"has no header; one row must name the columns {','.join(COLUMNS)}")


def _is_header(cells: Sequence[str]) -> bool:
    return set(_NEEDED) <= set(map(heading, cells))


def _rows(table: Iterator[list[str]], first: int) -> Iterator[Row]:
    headings: list[str] = []
    names: dict[str, None] = {}
    above, number = "", first - 1
    try:
        for number, cells in enumerate(table, first):
            if not headings or _is_header(cells):  # files that were joined repeat it
                headings = _headings(cells, number)
                continue
            named = dict(zip(headings, cells, strict=False))
            name, question, answer, confidence = (named.get(column, "") for column in COLUMNS)
            fault = stray_cells(headings, cells)
            if not name and (answer or confidence or fault):
                # Most likely a merged cell, so the candidate above would lose this answer unnoticed.
                yield Row(number, above, fault="names no candidate; every row needs the name")
            elif name:
                above, names[name] = name, None
                yield Row(number, name, question, answer, confidence, fault)
    except csv.Error as error:
        yield from (Row(number + 1, name, fault=unreadable(error)) for name in names or [""])


def _headings(cells: Sequence[str], number: int) -> list[str]:
    headings = list(map(heading, cells))
    for column in COLUMNS:
        if headings.count(column) > 1:
            raise ValueError(f"row {number}: has two `{column}` columns; keep one")
    return headings
