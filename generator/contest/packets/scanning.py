"""Looks for tells in a file of any size or kind, in bounded memory."""

import re
import unicodedata
from functools import cache
from typing import IO

from generator.contest.packets.prose import encoding_of
from generator.contest.packets.tells import Tells

CHUNK = 1 << 20
_OVERLAP = 2048  # longer than a name, and whole characters in UTF-16 and UTF-32
_SHORTEST_IN_BINARY = 5  # compressed data spells shorter ones by chance


def tells_in(stream: IO[bytes], tells: Tells, limit: float = float("inf")) -> set[str]:
    found: set[str] = set()
    if not tells.names:
        return found
    window = stream.read(CHUNK)
    encoding, read, first = encoding_of(window), len(window), True
    while window and len(found) < len(tells.names):
        following = stream.read(CHUNK) if read < limit else b""
        if encoding == "utf-8" and b"\0" in window:
            found |= _in_binary(window.lower(), tells)
        else:
            text = window.decode(encoding, "surrogateescape" if encoding == "utf-8" else "replace")
            # A letter stands for what was cut off, so that half of a longer word is not taken for a name.
            found |= tells.named_in(("" if first else "x") + text + ("x" if following else ""))
        window = following and window[-_OVERLAP:] + following
        read, first = read + len(following), False
    return found


def _in_binary(lowered: bytes, tells: Tells) -> set[str]:
    return {
        name
        for name in tells.names
        if any(spelling in lowered and whole.search(lowered) for spelling, whole in _spellings(name))
    }


@cache
def _spellings(name: str) -> list[tuple[bytes, re.Pattern[bytes]]]:
    """As the metadata of pictures, documents and programs holds a name."""
    forms = {
        unicodedata.normalize(form, cased)
        for form in ("NFC", "NFD")
        for cased in (name, name.lower(), name.upper())
    }
    spellings = {}
    for encoding, gap in (("utf-8", b""), ("cp1252", b""), ("utf-16-le", b"\0")):
        for form in forms:
            spelling = form.encode(encoding, "replace").lower()
            if len(spelling) >= _SHORTEST_IN_BINARY and b"?" not in spelling:
                # The literal comes first, which lets the search skip ahead.
                literal, letter = re.escape(spelling), b"[a-z]" + gap
                spellings[spelling] = re.compile(b"%b(?<!%b%b)(?!%b)" % (literal, letter, literal, letter))
    return list(spellings.items())
