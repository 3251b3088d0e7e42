"""Fills a table's templates, with only the parentheses that are needed."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from string import Formatter
from typing import NamedTuple

from emitters.intervals import Interval
from emitters.syntax import Hold

LOOSEST = -1  # the level of a conditional
_BRACKETED = re.compile(r"\([^()\[\]]*\)|\[[^()\[\]]*\]")
_PREFIX = re.compile(r"(-|!|&|not )")


class Code(NamedTuple):
    text: str
    level: int  # how tightly it binds
    values: Interval  # of an int
    hold: Hold = Hold.OWNED
    size: str | None = None  # the same number in the language's type for lengths, if that takes no conversion
    sides: tuple[str, str, str] | None = None  # left, symbol and right, if it can be written as `+=` is

    def at_least(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"


class Slot(NamedTuple):
    before: str
    number: int
    mode: str
    after: str

    @property
    def is_receiver(self) -> bool:
        return self.after.startswith((".", "[", "!")) and not self.after.startswith("..")


@cache
def slots_of(template: str) -> tuple[Slot, ...]:
    parts = list(Formatter().parse(template))
    following = [text for text, *_ in parts[1:]] + [""]
    return tuple(
        Slot(text, int(field), mode or "", after)
        for (text, field, mode, _), after in zip(parts, following, strict=True)
        if field
    )


@cache
def _outer_words(template: str) -> list[str]:
    inner = _BRACKETED.sub("_", template)
    return template.split() if inner == template else _outer_words(inner)


class Templates:
    def __init__(self, precedence: Sequence[Sequence[str]], whole: Interval) -> None:
        self.levels = {symbol: level for level, row in enumerate(precedence) for symbol in row}
        self.tightest, self._whole = len(precedence), whole
        self.fill = lru_cache(maxsize=4096)(self._fill)  # a mutant's text is mostly its original's

    def atom(self, text: str, hold: Hold = Hold.OWNED) -> Code:
        return Code(text, self.tightest, self._whole, hold)

    def level_of(self, template: str) -> int:
        if infixes := [self.levels[word] for word in _outer_words(template)[1:] if word in self.levels]:
            return min(infixes)
        prefix = _PREFIX.match(template)
        return self.levels[f"{prefix[0]}{{0}}"] if prefix else self.tightest

    def _fill(self, template: str, *operands: Code) -> Code:
        slots = slots_of(template)
        if len(slots) == 1 and not slots[0].before + slots[0].after:
            return operands[slots[0].number]
        text = "".join(slot.before + self._fitted(slot, operands[slot.number]) for slot in slots)
        return Code(text + slots[-1].after, self.level_of(template), self._whole)

    def _fitted(self, slot: Slot, code: Code) -> str:
        """What stands on each side of an operand says how tightly it must bind."""
        left = slot.before.split()[-1:] if slot.before.endswith(" ") else []
        right = slot.after.split()[:1] if slot.after.startswith(" ") else []
        opens = not slot.before or slot.before.endswith(("(", "[", ", ", "= "))
        level = LOOSEST if opens and (not slot.after or slot.after[0] in ")],;") else 0
        if slot.is_receiver:
            level = self.tightest
        elif prefix := next((p for p in ("-", "!", "&", "not ") if slot.before.endswith(p)), None):
            level = self.levels[f"{prefix}{{0}}"] + (prefix == "-" and code.text.startswith("-"))
        for symbol in self.levels.keys() & left:
            level = max(level, self.levels[symbol] + 1)
        for symbol in self.levels.keys() & right:
            is_comparison = self.levels[symbol] == self.levels["<"]
            level = self.tightest if symbol == "**" else max(level, self.levels[symbol] + is_comparison)
            if symbol in ("<", "<<") and re.search(r" as \w+$", code.text):
                return f"({code.text})"  # or the `<` would open the type's arguments
        return code.at_least(level)


templates_for = cache(Templates)


def without_angles(texts: Sequence[str]) -> list[str]:
    """Brackets what would make `a < b, c > (d)` read as a generic call."""
    return [
        f"({text})" if " < " in text and "> (" in "".join(texts[n + 1 :]) else text
        for n, text in enumerate(texts)
    ]
