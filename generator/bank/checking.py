"""Checks one item whole. `check_item` reads from top to bottom as the pipeline."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

from emitters import ir
from emitters.hazards import Sites
from generator.bank.brief import BRIEF_FILE, read_brief, split_withheld
from generator.bank.item import READINGS_FOLDER, SETTINGS_FILE, Item, load_item, read_item_settings
from generator.bank.publication import Publication, publication_of
from generator.bank.readings import readings_of
from generator.decide import workload
from generator.decide.bands import Band
from generator.decide.decision import Decision, MutantVerdict, decide
from generator.decide.mutation import count_mutants
from generator.decide.stability import StabilityLog, check_stability
from generator.imp import limits
from generator.imp.points import points_of
from generator.imp.spec import Spec, load_spec, parse_implementation, parse_spec
from generator.support.errors import BadInput, CheckFailed, CouldNotCheck, VeritemError
from generator.support.progress import progress
from generator.support.stopwatch import Stopwatch
from generator.targets.agreement import Agreement, assert_agreement
from generator.targets.languages import ALL_LANGUAGES

THE_ORIGINAL = "the original"
_NODES_AT_A_TIME = 50_000  # a compiler's memory grows with all that it is given
_NODES_OF_HELPERS = 300  # what every emitted program holds besides its own


@dataclass(frozen=True)
class CheckedItem:
    decision: Decision
    publication: Publication
    stability: StabilityLog
    agreement: Agreement | None  # None after a failure, and in a draft
    failure: VeritemError | None
    readings: int = 0  # the programs that an open brief can mean


def problems_in_files(folder: Path, needs_brief: bool = True) -> list[VeritemError]:
    """Collects the errors from reading each of an item's files, so that one does not hide the others."""
    problems: dict[str, VeritemError] = {}
    briefs = [read_brief, _match_brief_and_readings] if needs_brief else []
    for read in (load_spec, read_item_settings, _parse_implementations, *briefs):
        try:
            read(folder)
        except BadInput as error:
            problems.setdefault(str(error), error)
    return list(problems.values())


def _parse_implementations(folder: Path) -> None:
    item = load_item(folder)
    for source in (*item.implementations, *item.readings):
        parse_implementation(source, parse_spec(item.source))


def _match_brief_and_readings(folder: Path) -> None:
    """Either without the other is an error: a mistyped heading would publish the details."""
    withheld, readings = split_withheld(read_brief(folder).body)[1], load_item(folder).readings
    if readings and not withheld:
        raise BadInput(
            f"{folder / BRIEF_FILE}: withholds nothing, and the item has readings. "
            "Move the details that they settle under the heading `## Withheld`."
        )
    if withheld and not readings:
        raise BadInput(
            f"{folder / BRIEF_FILE}: withholds details, and {folder / READINGS_FOLDER} holds no other reading "
            "of them. Add one, or rename the heading."
        )


def check_item(
    item: Item, every_mutant: bool, stopwatch: Stopwatch, checks_types: bool = True, as_a_draft: bool = False
) -> CheckedItem:
    """Checks an item. An error in its files is raised; a failed or impossible check is returned as `failure`."""
    with stopwatch.stage("decide"):
        spec = parse_spec(item.source)
        _check_limits(
            spec, item.selection.operators, limits.MAX_MUTANTS if every_mutant else item.selection.publish
        )
        decision = decide_item(item)
    if problems := item.selection.problems(decision.verdicts):
        raise BadInput("\n".join(f"{item.path / SETTINGS_FILE}: {problem}" for problem in problems))
    with stopwatch.stage("stability"):
        stability = check_stability(decision, item.allowance * limits.MAX_WORK)
    with stopwatch.stage("spelling"):
        publication = publication_of(decision, item.selection, item.has_page)
        published, spelling = publication.mutants, publication.spelling
        plain = (
            dict.fromkeys([THE_ORIGINAL, *map(mutant_label, published)], spelling.guarded) if spelling else {}
        )
    if failures := [*decision.test_failures("error"), *stability.unstable.values()]:
        return CheckedItem(decision, publication, stability, None, CheckFailed("\n".join(failures)))
    shown = [v for v in decision.verdicts if v.band is not Band.UNDECIDED] if every_mutant else published
    try:
        readings = len(readings_of(item, spec))
    except CheckFailed as error:
        return CheckedItem(decision, publication, stability, None, error)
    if as_a_draft:
        return CheckedItem(decision, publication, stability, None, None, readings)
    try:
        variants = {mutant_label(v): (v.mutant.program, v.differing or 0) for v in shown}
        agreement = cross_check(
            spec, decision.points, variants, stopwatch, item.allowance, plain, item.languages, checks_types
        )
    except (CheckFailed, CouldNotCheck) as error:
        return CheckedItem(
            decision, publication, stability, None, type(error)(f"{item.source.name}: {error}")
        )
    return CheckedItem(decision, publication, stability, agreement, None, readings)


def decide_item(item: Item) -> Decision:
    return decide(parse_spec(item.source), item.allowance * limits.MAX_WORK, item.selection.operators)


def _check_limits(spec: Spec, operators: Sequence[str], mutants: int) -> None:
    workload.check_domain_size(spec, spec.domain, limits.MAX_CROSS_CHECKED_POINTS, " for the three languages")
    workload.check_program_size(spec, operators)
    if spec.stability:
        workload.check_domain_size(spec, spec.stability)
    workload.check_work(
        spec,
        spec.domain,
        min(mutants, count_mutants(spec.program, operators)) + 1,
        limits.MAX_CROSS_CHECKED_WORK,
    )


def cross_check(
    spec: Spec,
    points: int,
    variants: Mapping[str, tuple[ir.Program, int]],
    stopwatch: Stopwatch,
    allowance: int = 1,
    plain: Mapping[str, Sites] | None = None,
    languages: Sequence[str] = ALL_LANGUAGES,
    checks_types: bool = True,
) -> Agreement:
    """Checks that the languages agree with the reference interpreter, and that the engine's counts do too: the
    domain's `points`, and the differing points that come with each variant. `plain` names those to run in that
    style too. Without `checks_types`, the caller must give the listings to `require_well_typed`."""
    programs = {THE_ORIGINAL: spec.program} | {name: program for name, (program, _) in variants.items()}
    workload.check_work(spec, spec.domain, len(programs), limits.MAX_CROSS_CHECKED_WORK)
    workload.check_loops_of(spec, programs, allowance * limits.MAX_CROSS_CHECKED_WORK)
    with progress(f"Running {len(programs):,} programs in each language", points * len(programs)) as advance:
        agreements = [
            assert_agreement(
                group,
                points_of(spec.domain),
                stopwatch,
                advance,
                languages,
                original=None if THE_ORIGINAL in group else spec.program,
                plain={name: guarded for name, guarded in (plain or {}).items() if name in group},
                checks_types=checks_types,
            )
            for group in _groups(programs)
        ]
    agreement = reduce(Agreement.joined, agreements)
    counts = [("the domain's points", points, agreement.points)]
    counts += [(name, differing, agreement.differing[name]) for name, (_, differing) in variants.items()]
    for what, by_engine, by_reference in counts:
        if by_engine != by_reference:
            raise CheckFailed(
                f"The engine counts {by_engine:,} for {what}, and the reference interpreter {by_reference:,}. "
                "This is a fault in Veritem; please report it with the spec."
            )
    return agreement


def _groups(programs: Mapping[str, ir.Program]) -> Iterator[dict[str, ir.Program]]:
    """Splits the programs into groups that are small enough for one run of a compiler."""
    group: dict[str, ir.Program] = {}
    nodes = 0
    for name, program in programs.items():
        size = _NODES_OF_HELPERS + sum(1 for _ in program.nodes())
        if group and nodes + size > _NODES_AT_A_TIME:
            yield group
            group, nodes = {}, 0
        group[name] = program
        nodes += size
    yield group


def mutant_label(verdict: MutantVerdict) -> str:
    return f"mutant {verdict.mutant.id}"
