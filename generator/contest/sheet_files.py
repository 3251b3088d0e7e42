"""Finds sheets, and tells their formats apart by content."""

import re
from collections.abc import Iterable
from pathlib import Path

from generator.contest.csv_sheets import read_csv_sheet
from generator.contest.json_sheets import read_json_sheet
from generator.contest.paper import Paper
from generator.contest.rows import Sheet
from generator.errors import BadInput
from generator.files import decode, read_bounded

_LARGEST_SHEET = 100_000_000
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx, .ods and .numbers start, and .xls
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # around a sheet copied from a chat; its line stays, blank
_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx")


def sheet_files(paths: Iterable[Path]) -> list[Path]:
    """Each file once. In a folder any visible file counts, so that none is passed over unnoticed. A folder
    without one stands for itself, to be reported."""
    found: dict[Path, Path] = {}
    for path in paths:
        inside = sorted(p for p in path.rglob("*") if p.is_file() and _is_visible(p.relative_to(path)))
        for file in inside or [path]:
            found.setdefault(file.absolute(), file)
    return list(found.values())


def _is_visible(path: Path) -> bool:
    return not any(part.startswith((".", "~$")) or part.lower() in _CLUTTER for part in path.parts)


def sheet_bytes(path: Path) -> bytes:
    """Raises ValueError, with the cause."""
    if path.is_dir():
        raise ValueError("is a folder with no sheet in it")
    return read_bounded(path, _LARGEST_SHEET, "; split it")


def sheet_text(data: bytes) -> str:
    """Raises ValueError, with the cause."""
    if data.startswith(_WORKBOOKS):
        raise ValueError(
            "is a workbook or an archive; open it in a spreadsheet and save it as CSV, or unpack it"
        )
    text = _FENCE.sub("", _text(data))
    if not text.strip():
        raise ValueError("is empty")
    return text


def parse_sheet(data: bytes, paper: Paper, commitment: str) -> Sheet:
    """Raises ValueError for a fault of the whole file."""
    text = sheet_text(data)
    opens_object = text.lstrip().startswith("{")
    sheet = read_json_sheet(text, data, paper, commitment) if opens_object else read_csv_sheet(text)
    if not sheet.rows:
        raise ValueError("has a header, and no candidate under it")
    return sheet


def _text(data: bytes) -> str:
    if data[:2].count(0) == 1 and data[2:4].count(0) == 1:  # UTF-16 without its mark
        data = (b"\xfe\xff" if data[0] == 0 else b"\xff\xfe") + data
    try:
        return decode(data, "")
    except BadInput as error:
        raise ValueError(str(error).removeprefix(": ")) from None
