"""A sheet as rows of text, whichever format it came in, and what can be wrong with one."""

import unicodedata
from dataclasses import dataclass

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad"))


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


def printable(text: str) -> str:
    """A sheet's text must not steer the organiser's terminal."""
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else "\ufffd" for c in " ".join(text.split()))


def tidy(text: str) -> str:
    """Without the differences that nobody can see."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    return " ".join(text.split())
