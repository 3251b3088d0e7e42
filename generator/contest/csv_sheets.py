"""CSV sheets, as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from generator.contest.answers import answer_text
from generator.contest.paper import Paper
from generator.contest.results import Answer
from generator.contest.rows import Row, Sheet, tidy

COLUMNS = ("candidate", "question", "answer", "confidence")
_NEEDED = COLUMNS[:3]  # a paper may have no question that takes a confidence
_DELIMITERS = ",;\t|"
_LONGEST_TITLE = 100  # lines
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how exports stop a spreadsheet from reading 007 as 7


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
    lines = list(io.StringIO(text.rstrip("\x1a")))
    start, delimiter = _find_header(lines)
    title = len(list(csv.reader(line[:1000] for line in lines[:start])))
    return Sheet(list(_rows(_records(lines[start:], delimiter), title + 1)))


def _records(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    # Lines lose their padding because a strict reader, which alone notices an unclosed quote, allows none.
    unpadded = (re.sub(rf'" +(?=[{delimiter}\n]|$)', '"', line) if '" ' in line else line for line in lines)
    for record in csv.reader(unpadded, delimiter=delimiter, skipinitialspace=True, strict=True):
        yield [_cell(cell) for cell in record]


def _cell(text: str) -> str:
    text = tidy(text)
    return match[1] if (match := _KEPT_AS_TEXT.fullmatch(text)) else text


def _find_header(lines: Sequence[str]) -> tuple[int, str]:
    for number, line in enumerate(lines[:_LONGEST_TITLE]):
        for delimiter in _DELIMITERS:
            if _is_header(line.split(delimiter)):
                return number, delimiter
    raise ValueError(f"has no header; one row must name the columns {','.join(COLUMNS)}")


def _heading(cell: str) -> str:
    return tidy(cell).strip("\"':* ").lower()


def _is_header(cells: Sequence[str]) -> bool:
    return set(_NEEDED) <= set(map(_heading, cells))


def _rows(records: Iterator[list[str]], first: int) -> Iterator[Row]:
    headings: list[str] = []
    names: dict[str, None] = {}
    above, number = "", first - 1
    try:
        for number, cells in enumerate(records, first):
            if not headings or _is_header(cells):  # files that were joined repeat it
                headings = _headings(cells, number)
                continue
            named = dict(zip(headings, cells, strict=False))
            name, question, answer, confidence = (named.get(column, "") for column in COLUMNS)
            fault = _stray_cells(headings, cells)
            if not name and (answer or confidence or fault):
                # Most likely a merged cell, so the candidate above would lose this answer unnoticed.
                yield Row(number, above, fault="names no candidate; every row needs the name")
            elif name:
                above, names[name] = name, None
                yield Row(number, name, question, answer, confidence, fault)
    except csv.Error as error:
        fault = f"cannot be read from here on ({error}); look for a stray quotation mark"
        yield from (Row(number + 1, name, fault=fault) for name in names or [""])


def _headings(cells: Sequence[str], number: int) -> list[str]:
    headings = list(map(_heading, cells))
    for column in COLUMNS:
        if headings.count(column) > 1:
            raise ValueError(f"row {number}: has two `{column}` columns; keep one")
    return headings


def _stray_cells(headings: Sequence[str], cells: Sequence[str]) -> str:
    """A comma in a cell without quotes pushes the rest of the row to the right."""
    stray = next((cell for cell in cells[len(headings) :] if cell), None)
    if stray is None:
        return ""
    return (
        f"has more cells than the header, from `{stray:.40}`; put a value that holds a comma in double quotes"
    )
