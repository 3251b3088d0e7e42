"""The plain style of an item: how its original is spelled, and which other programs can be shown in that spelling."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from emitters import ir
from emitters.emitter import Emitted, emit
from emitters.hazards import Sites
from emitters.languages import LANGUAGES
from generator.decide.hazards import hazards_of, within_spelling
from generator.imp.spec import Spec


class Spelling:
    """It follows from the original alone, so it says nothing of a mutant's answer."""

    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self._usual: dict[Sites | None, list[Emitted]] = {}

    @cached_property
    def on_the_domain(self) -> Sites:
        """Enough to choose an item's questions by, without a look at the stability domain."""
        return hazards_of(self._spec, [self._spec.domain])

    @cached_property
    def guarded(self) -> Sites:
        """What is printed. A derived stability domain is nobody's claim, so it does not count."""
        stated = self._spec.stability
        return self.on_the_domain | (hazards_of(self._spec, [stated]) if stated else frozenset())

    def showable(self, programs: Mapping[str, ir.Program], guarded: Sites | None) -> list[str]:
        """Those decided programs that are right when so spelled, and have just the original's helpers."""
        return [name for name in self.right(programs, guarded) if self.code(programs[name], guarded)]

    def right(self, programs: Mapping[str, ir.Program], guarded: Sites | None) -> list[str]:
        """The exact style, which is None, is right for them all."""
        right = (
            within_spelling(self._spec, guarded, programs) if programs and guarded is not None else programs
        )
        return [name for name in programs if name in right]

    def code(self, program: ir.Program, guarded: Sites | None) -> list[str] | None:
        """In each language. None if it would not have just the original's helpers."""
        if guarded not in self._usual:
            self._usual[guarded] = list(_texts(self._spec.program, guarded))
        code = []
        own = self._usual[guarded] if program is self._spec.program else _texts(program, guarded)
        for text, usual in zip(own, self._usual[guarded], strict=True):
            if text.helpers != usual.helpers:
                return None
            code.append(text.code)
        return code


def _texts(program: ir.Program, guarded: Sites | None) -> Iterator[Emitted]:
    return (emit(program, syntax(program.width), guarded) for syntax in LANGUAGES.values())
