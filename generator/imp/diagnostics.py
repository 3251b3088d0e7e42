"""Every message about a spec is collected here and printed one way: place, source line, caret, likely fix."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass

from emitters.ir import Position
from generator.errors import BadInput

_MOST_SHOWN = 50
_CONTEXT = 100  # characters kept on each side of the caret


@dataclass(frozen=True)
class Source:
    name: str
    text: str

    def line(self, number: int) -> str:
        return self.text.split("\n")[number - 1]

    def message(self, at: Position, problem: str, fix: str, severity: str = "error") -> str:
        line = "".join(c if c.isprintable() or c == "\t" else " " for c in self.line(at.line))
        before = line[: at.column - 1][-_CONTEXT:].expandtabs(4)
        after = line[at.column - 1 :][:_CONTEXT].expandtabs(4)
        gutter = " " * len(str(at.line))
        return (
            f"{self.name}:{at.line}:{at.column}: {severity}: {problem}\n"
            f" {at.line} | {(before + after).rstrip()}\n"
            f" {gutter} | {' ' * len(before)}^\n"
            f" {gutter} = fix: {fix}"
        )

    def error(self, at: Position, problem: str, fix: str) -> BadInput:
        return BadInput(self.message(at, problem, fix))


class Diagnostics:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._found: dict[Position, tuple[str, str]] = {}

    def add(self, at: Position, problem: str, fix: str) -> None:
        """A second problem at one place follows from the first, and is dropped."""
        self._found.setdefault(at, (problem, fix))

    def stop(self, at: Position, problem: str, fix: str) -> BadInput:
        """For a problem after which reading on makes no sense."""
        self.add(at, problem, fix)
        return self.error()

    def error(self) -> BadInput:
        places = sorted(self._found)
        shown = [self.source.message(at, *self._found[at]) for at in places[:_MOST_SHOWN]]
        if len(places) > _MOST_SHOWN:
            shown.append(f"... and {len(places) - _MOST_SHOWN} more errors")
        return BadInput("\n".join(shown))

    def raise_if_any(self) -> None:
        if self._found:
            raise self.error()


def suggestion(name: str, known: Iterable[str], otherwise: str) -> str:
    by_folded = {candidate.lower(): candidate for candidate in known}
    close = difflib.get_close_matches(name.lower()[:100], by_folded, n=1)
    return f"did you mean `{by_folded[close[0]]}`?" if close else otherwise
