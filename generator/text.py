"""Makes a stranger's text fit to compare and to print."""

import unicodedata

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad"))


def short_line(text: str) -> str:
    """One short line that cannot steer a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text[:400])


def printable(text: str) -> str:
    """On one line, and with nothing that could steer a terminal."""
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else "\ufffd" for c in " ".join(text.split()))


def tidy(text: str) -> str:
    """Without the differences that nobody can see."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    return " ".join(text.split())
