"""A sheet as rows of text, whichever format it came in, and what can be wrong with one."""

from dataclasses import dataclass

from generator.text import printable


@dataclass(frozen=True)
class Row:
    number: int | None  # as a spreadsheet counts, or the place among a JSON sheet's answers
    candidate: str
    question: str = ""
    answer: str = ""
    confidence: str = ""
    fault: str = ""  # what the format's reader found wrong with it


@dataclass(frozen=True)
class Sheet:
    rows: list[Row]
    receipt: str | None = None


@dataclass(frozen=True)
class Problem:
    file: str
    row: int | None
    candidate: str | None
    message: str

    def __str__(self) -> str:
        return printable(f"{place(self.file, self.row)}: {self.message}")


def place(file: str, row: int | None) -> str:
    return file if row is None else f"{file}: row {row}"
