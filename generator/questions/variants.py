"""Programs that compete with an item's reference: its mutants, and implementations written on their own."""

from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePath

from emitters import ir
from generator.bank.checking import decide_item
from generator.bank.item import Item
from generator.bank.programs import ItemPrograms, ItemSource, programs_of
from generator.bank.readings import readings_of
from generator.bank.spelling import Spelling
from generator.decide.decision import Decision, compare_programs
from generator.decide.mutation import Mutant, is_telling
from generator.imp import limits
from generator.imp.declarations import PublicTest
from generator.imp.diagnostics import SourceFile
from generator.imp.interpreter import Interpreter
from generator.imp.spec import Spec, parse_implementation
from generator.imp.values import Arguments, call_as_imp
from generator.questions.live_rules import LiveRules
from generator.support.released import FIRST_OPERATORS


@dataclass(frozen=True, eq=False)
class Variant:
    name: str  # as `ItemPrograms.named` takes it
    program: ir.Program
    differing: int
    witness: Arguments | None
    failed_tests: tuple[PublicTest, ...]
    mutant: Mutant | None
    length: int = 0  # of a mutant's texts in all the languages; only from `ItemVariants.shown`
    differs_at: frozenset[int] = frozenset()  # only from `coverage.trace`

    @property
    def is_disguised(self) -> bool:
        """Whether it can be shown without the reference. A constant condition would point at itself."""
        return self.mutant is not None and self.mutant.operator != "condition"


@dataclass(frozen=True)
class ItemVariants:
    """The decided programs that a question on one item may show."""

    spec: Spec
    points: int
    candidates: tuple[Variant, ...]  # mutants; only those that `shown` yields may be shown
    vetoed: frozenset[str]  # those that it must not even hide
    implementations: tuple[Variant, ...]
    source: ItemSource  # with the readings, if the paper has probes to tell them apart
    live: LiveRules | None
    as_released: bool  # to draw again a paper that 0.2 or earlier sealed
    _written: dict[Variant, Variant | None] = field(default_factory=dict)

    @cached_property
    def _spelling(self) -> Spelling:
        return Spelling(self.spec)

    def shown(self, candidates: Iterable[Variant]) -> Iterator[Variant]:
        """Those whose code differs in every language, with the usual helpers. Emitting is slow, so ask for few."""
        guarded = programs_of(self.source).guarded
        for one in candidates:
            if one not in self._written:
                code, usual = (
                    self._spelling.code(p, guarded) or [] for p in (one.program, self.spec.program)
                )
                differs = code and all(map(str.__ne__, code, usual))
                self._written[one] = replace(one, length=sum(map(len, code))) if differs else None
            yield from filter(None, [self._written[one]])

    @property
    def mutants(self) -> list[Variant]:
        return list(self.shown(self.candidates))

    @property
    def passing(self) -> list[Variant]:
        return list(self.shown(mutant for mutant in self.candidates if not mutant.failed_tests))

    @property
    def is_open(self) -> bool:
        return bool(self.source.readings)

    def allowed(self, variants: Iterable[Variant]) -> tuple[Variant, ...]:
        return tuple(variant for variant in variants if variant.name not in self.vetoed)

    def showable(self, programs: Mapping[str, ir.Program]) -> Container[str]:
        """Those of some decided changes to the reference that its style can show."""
        return self._spelling.showable(programs, programs_of(self.source).guarded)


def variants_of(
    item: Item, left_out: Collection[str], live: LiveRules | None, as_released: bool
) -> ItemVariants:
    decision, operators = decide_item(item), item.selection.operators
    spec = decision.spec
    source = ItemSource(
        name=item.path.name,
        spec=item.source.text,
        implementations={},
        readings=(readings_of(item, spec) if live and live.probes != 0 else None) or None,
        operators=None if operators == FIRST_OPERATORS else operators,
        is_plain=None if as_released else True,
    )
    return ItemVariants(
        spec,
        decision.points,
        tuple(_candidates(decision, left_out, programs_of(source))),
        frozenset(left_out),
        _decided_implementations(spec, item.implementations),
        source,
        live,
        as_released,
    )


def decided(
    spec: Spec, programs: Mapping[str, ir.Program], most_work: int = limits.MAX_WORK
) -> tuple[int, dict[str, Variant]]:
    """The domain's points, and a verdict on each program that stays within budget."""
    swept, variants = compare_programs(spec, programs, most_work), {}
    for name, tally in swept.tallies.items():
        if tally.over_budget_at is None:
            run = Interpreter(programs[name]).run
            failed = tuple(test for test in spec.tests if run(test.arguments) != test.expected)
            variants[name] = Variant(name, programs[name], tally.differing, tally.witness, failed, None)
    return swept.points, variants


def _candidates(decision: Decision, left_out: Container[str], item: ItemPrograms) -> Iterator[Variant]:
    """Yields the decided mutants that do not give themselves away, and that are right in the item's style."""
    verdicts = {
        v.mutant.id: v for v in decision.verdicts if v.differing is not None and v.mutant.id not in left_out
    }
    programs = {name: v.mutant.program for name, v in verdicts.items() if not is_telling(v.mutant)}
    # With the spec that they were made from, since the engine finds a change by the nodes that they share.
    for name in Spelling(decision.spec).right(programs, item.guarded):
        it = verdicts[name]
        yield Variant(name, programs[name], it.differing or 0, it.witness, it.failed_tests or (), it.mutant)


def _decided_implementations(spec: Spec, sources: Sequence[SourceFile]) -> tuple[Variant, ...]:
    if not sources:
        return ()
    by_name = {PurePath(source.name).name: source for source in sources}
    programs = {name: parse_implementation(source, spec) for name, source in by_name.items()}
    variants = decided(spec, programs)[1]
    for name in sorted(programs.keys() - variants.keys()):
        point = compare_programs(spec, {name: programs[name]}).tallies[name].over_budget_at or ()
        problem = f"it goes over budget at {call_as_imp(spec.program.entry, point)}"
        raise by_name[name].error(
            programs[name].entry.at, problem, "it has no rate to be ranked by; remove the file"
        )
    return tuple(variants.values())
