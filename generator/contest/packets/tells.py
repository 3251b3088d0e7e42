"""Finds names, handles and e-mail addresses in text: whole words, in any letter case or Unicode form."""

import re
import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, chain

_UNSEEN = (
    *(0xAD, 0x34F, 0x61C, 0x180E, 0xFEFF, *range(0x200B, 0x2010), *range(0x202A, 0x202F)),
    *(*range(0x2060, 0x2070), *range(0xFE00, 0xFE10)),
)
# Bytes that are not UTF-8 arrive as lone surrogates, and are most often Windows-1252.
_LEGACY = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)}
_ALIKE = {
    **dict.fromkeys((*_UNSEEN, 0x307), ""),  # U+0307 and U+0131: the Turkish dotted and dotless i
    0x131: "i",
    **dict.fromkeys((0x2018, 0x2019, 0x2BC), "'"),
    **dict.fromkeys((0x2010, 0x2011), "-"),
}
_HYPHENATION = r"-\r?\n[ \t]*"
_NEXT_LINE = r"[ \t]*(?:\r\n|[\n\r\u2028])[ \t>#*/]*"
_BETWEEN_WORDS = rf"(?:-?{_NEXT_LINE}|[ \t]+|[-_.+]|%20)"
# These scripts set no space between words, or none before a particle.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u11ff\u1780-\u17ff\u3040-\u9fff\U00020000-\U0003ffff]")


def fold(text: str) -> str:
    """The result is as long as its characters' own results together, so a match can be traced back."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text.translate(_LEGACY))
    return unicodedata.normalize("NFKD", decomposed.casefold()).translate(_ALIKE)


@cache
def _folded_length(character: str) -> int:
    return len(fold(character))


@cache
def _pattern(name: str) -> re.Pattern[str]:
    words = [f"(?:{_HYPHENATION})?".join(map(re.escape, word)) for word in _words(name)]
    orders = [_BETWEEN_WORDS.join(words)]
    if len(fold(name).split()) == len(words) == 2:
        orders.append(f"{words[1]},?{_BETWEEN_WORDS}{words[0]}")
    return re.compile("|".join(orders))


def _words(name: str) -> list[str]:
    return re.split(r"\s+|(?<=\w)[-_](?=\w)", fold(name).strip())


def _joined(outer: str, inner: str) -> bool:
    """Whether the character beside a match carries its word on."""
    if not outer or _UNSPACED.match(outer) or _UNSPACED.match(inner):
        return False
    return all(c.isalnum() or unicodedata.category(c).startswith("M") for c in (outer, inner))


class Tells:
    def __init__(self, names: Iterable[str]) -> None:
        self.names = tuple(sorted({name for name in names if fold(name).strip()}))
        self._longest_word = {name: max(_words(name), key=len) for name in self.names}

    def named_in(self, text: str) -> set[str]:
        folded = fold(text)
        return {name for name in self._candidates(folded) if next(_matches(name, folded), None)}

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where they are in `text`, in order. Those that overlap are one."""
        folded = fold(text)
        found = sorted(chain.from_iterable(_matches(name, folded) for name in self._candidates(folded)))
        if found and not text.isascii():
            ends = array("I", accumulate(map(_folded_length, text)))
            found = [(bisect_right(ends, start), bisect_left(ends, end) + 1) for start, end in found]
        merged: list[tuple[int, int]] = []
        for start, end in found:
            if merged and start < merged[-1][1]:
                merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
            else:
                merged.append((start, end))
        return merged

    def _candidates(self, folded: str) -> list[str]:
        """A plain search rules most names out, many times faster than their patterns would."""
        unbroken = re.sub(_HYPHENATION, "", folded)
        return [name for name, word in self._longest_word.items() if word in folded or word in unbroken]


def _matches(name: str, folded: str) -> Iterator[tuple[int, int]]:
    position = 0
    while found := _pattern(name).search(folded, position):
        start, end = found.span()
        position = start + 1
        before, after = folded[max(start - 1, 0) : start], folded[end : end + 1]
        if not _joined(before, folded[start]) and not _joined(after, folded[end - 1]):
            yield start, end
