"""The light pass over prose: masks explicit tells, and leaves every other byte as it was."""

import re
from collections.abc import Callable

from generator.contest.packets.tells import Tells
from generator.files import marked_encoding

Report = Callable[[str], None]  # a line for the operator, which never reaches a packet

MASK = "[entrant]"  # the same for everyone, so that shared prose is the same in every packet
MAX_PROSE_BYTES = 8_000_000
_DOCUMENTS = (b"%PDF-", b"%!PS", b"{\\rtf")  # they can look like text, and an edit would break them
_LINE_END = re.compile(r"\r\n|[\r\n]")


def encoding_of(data: bytes) -> str:
    return marked_encoding(data) or "utf-8"


def masked_prose(data: bytes, tells: Tells, label: str, report: Report) -> bytes | None:
    """In the file's own encoding. None if it is not text."""
    encoding = encoding_of(data)
    errors = "surrogateescape" if encoding == "utf-8" else "surrogatepass"
    try:
        text = data.decode(encoding, errors)
    except UnicodeDecodeError:
        return None
    if "\0" in text or data.startswith(_DOCUMENTS):
        return None
    if re.search("[\udc80-\udcff]", text) and not all(name.isascii() for name in tells.names):
        report(f"warning: {label}: is not UTF-8, so names were looked for as Windows-1252 spells them")
    return masked_text(text, tells, label, report).encode(encoding, errors)


def masked_text(text: str, tells: Tells, label: str, report: Report) -> str:
    pieces, done, counted, line = [], 0, 0, 1
    for start, end in tells.spans(text):
        line += len(_LINE_END.findall(text, counted, start))
        report(f'masked: {label}:{line}: "{text[start:end]}" -> {MASK}')
        pieces += [text[done:start], MASK]
        done, counted = end, start
    masked = "".join([*pieces, text[done:]])
    _warn_of_half_names(masked, tells, label, report)
    return masked


def masked_name(name: str, tells: Tells) -> str:
    for start, end in reversed(tells.spans(name)):
        name = name[:start] + MASK.strip("[]") + name[end:]
    return name


def _warn_of_half_names(masked: str, tells: Tells, label: str, report: Report) -> None:
    """Half of "Will Page" may be an ordinary word, so the operator decides."""
    halves = Tells(word for name in tells.names if " " in name for word in name.split() if len(word) > 2)
    left = {masked[start:end] for start, end in halves.spans(masked) if masked[start].isupper()}
    for word in sorted(left):
        report(
            f'warning: {label}: "{word}" is part of a name, and was kept; '
            "to mask it, list it in the identity mapping by itself"
        )
