"""Rebuilds a paper's programs from the sources in its opening."""

import json
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from emitters import ir
from emitters.hazards import Sites
from generator.bank.readings import JOINER, sentences_of
from generator.bank.records import ItemRecord
from generator.bank.spelling import Spelling
from generator.decide.mutation import Mutant, mutants_of, with_changes
from generator.imp.diagnostics import SourceFile
from generator.imp.interpreter import Interpreter
from generator.imp.spec import SPEC_FILE, Spec, parse_implementation, parse_spec
from generator.imp.values import Arguments, Result, as_imp, call_as_imp, read_arguments
from generator.support.errors import BadInput
from generator.support.released import FIRST_OPERATORS
from generator.support.stored import Record, later_field


class ItemSource(Record):
    """The source files of one of a paper's subjects."""

    name: str
    spec: str
    implementations: dict[str, str]  # those that the paper shows, by file name
    whole_brief: str | None = later_field()  # if the paper withholds a part of it
    readings: dict[str, str] | None = later_field()  # merged, by name; if a hidden reference is one of them
    operators: tuple[str, ...] | None = (
        later_field()
    )  # the classes of rewrite, unless they are the first five
    is_plain: bool | None = later_field()  # the style in which its programs are shown

    def __hash__(self) -> int:
        return hash(self.spec)


@dataclass(frozen=True, eq=False)
class ItemPrograms:
    """An item's programs by name: mutants' ids, alone or joined by `+`, implementations, readings, and `spec.imp`."""

    source: ItemSource
    spec: Spec  # its program is the reference, which may be a reading
    _interpreters: dict[str | None, Interpreter] = field(default_factory=dict)

    @cached_property
    def mutants(self) -> dict[str, Mutant]:
        return {mutant.id: mutant for mutant in mutants_of(self.spec.program, self.operators)}

    @property
    def operators(self) -> tuple[str, ...]:
        return self.source.operators or FIRST_OPERATORS

    @cached_property
    def guarded(self) -> Sites | None:
        """As `listings_of` takes it."""
        return Spelling(self.spec).guarded if self.source.is_plain else None

    def named(self, name: str) -> ir.Program:
        if text := (self.source.readings or {}).get(name) or self.source.implementations.get(name):
            return parse_implementation(SourceFile(name, text), self.spec)
        if name == SPEC_FILE or self.changes(name):
            return with_changes(self.spec.program, self.changes(name))
        raise BadInput(f"`{self.source.name}` has no mutant or implementation `{name}`")

    def changes(self, name: str) -> list[Mutant]:
        """The mutants that a program is made of. Empty for any other program."""
        parts = name.split(JOINER)
        return [self.mutants[part] for part in parts] if self.mutants.keys() >= set(parts) else []

    def describe(self, name: str) -> str:
        """What sets a program apart, as plain text."""
        if text := (self.source.readings or {}).get(name):
            sentences = " ".join(sentences_of(text))
            return (
                f"the author's reading, except: {sentences.rstrip('.')}"
                if sentences
                else "the author's reading"
            )
        changes = ["in `{}`, `{}` to `{}`".format(m.function, *m.change) for m in self.changes(name)]
        return "; ".join(changes) or ("the reference itself" if name == SPEC_FILE else f"`{name}`")

    def run(self, point: Arguments, name: str | None = None) -> Result:
        """Runs a program, by default the reference, in the interpreter. Threads must take turns."""
        if name not in self._interpreters:
            self._interpreters[name] = Interpreter(self.named(name) if name else self.spec.program)
        return self._interpreters[name].run(point)

    def admitted(self, arguments: Arguments) -> Arguments:
        """A candidate's input as a point of the domain. Raises ValueError, with a sentence that says why it is none."""
        domain = self.spec.domain
        try:
            point = read_arguments(json.dumps(arguments), self.spec.program)
        except ValueError as error:
            raise ValueError(f"The input is outside the domain: it {str(error).replace('`', '')}.") from None
        if not domain.spans(point) or (domain.where and Interpreter(domain.where).run(point) is not True):
            raise ValueError(f"{self.call(point)} is outside the domain.")
        return point

    def text(self, result: Result) -> str:
        return as_imp(result, self.spec.program.result)

    def call(self, point: Arguments) -> str:
        return call_as_imp(self.spec.program.entry, point)


def item_programs(item: ItemRecord) -> ItemPrograms:
    return programs_of(
        ItemSource(name=item.name, spec=item.spec, implementations={}, operators=item.operators)
    )


def programs_of(source: ItemSource, reading: str | None = None) -> ItemPrograms:
    """`reading` names the reference, if that is not the spec's own program."""
    return _programs(source, reading)


@lru_cache(maxsize=4096)
def _programs(source: ItemSource, reading: str | None) -> ItemPrograms:
    if reading:
        plain = programs_of(source)
        spec = replace(plain.spec, program=plain.named(reading))
    else:
        spec = parse_spec(SourceFile(f"{source.name}/{SPEC_FILE}", source.spec))
    return ItemPrograms(source, spec)
