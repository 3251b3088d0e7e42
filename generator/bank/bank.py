"""Checks every item of a project, and gathers all the problems before failing."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from generator.bank.brief import Brief, read_brief
from generator.bank.cache import Cache
from generator.bank.checking import CheckedItem, check_item, decide_item, problems_in_files
from generator.bank.item import Item, item_folders, load_item
from generator.bank.recording import item_record, proof_scope, with_proofs
from generator.bank.records import ItemRecord
from generator.bank.type_checks import require_well_typed
from generator.decide.proof.proving import prove_equivalents
from generator.decide.proof.scope import limits_for
from generator.decide.proof.solver import solver_name
from generator.support.errors import VeritemError, combined
from generator.support.parallel import in_parallel
from generator.support.stopwatch import Stopwatch
from generator.targets.languages import ALL_LANGUAGES
from generator.targets.toolchains import tool_versions


@dataclass(frozen=True)
class BankItem:
    item: Item
    record: ItemRecord


@dataclass(frozen=True)
class CheckedBank:
    public: tuple[BankItem, ...]
    contest: tuple[BankItem, ...]  # kept apart, so that no page is made of one by accident
    reused: int  # how many came from the cache
    seconds: dict[str, float]  # by stage, summed over the items

    @property
    def has_drafts(self) -> bool:
        return any(item.record.is_draft for item in (*self.public, *self.contest))

    @property
    def practice(self) -> tuple[ItemRecord, ...]:
        return tuple(item.record for item in self.public)


def check_bank(
    items: Path,
    cache: Path,
    sealed: Container[str] = (),
    languages: tuple[str, ...] = ALL_LANGUAGES,
    proofs: bool = True,
    drafts: bool = False,
) -> CheckedBank:
    """Loads and checks every item. `sealed` names those that a seal keeps from being edited."""
    loaded = {
        replace(i, is_sealed=i.path.name in sealed, languages=languages, with_proofs=proofs): brief
        for i, brief in load_bank(items).items()
    }
    return check_items(loaded, cache / "items", drafts)


def check_items(loaded: Mapping[Item, Brief], cache: Path, drafts: bool = False) -> CheckedBank:
    """Checks the items that are not cached, in parallel, or makes `drafts` of them. It drops the rest of `cache`."""
    store = Cache(cache, ItemRecord)
    tools = tool_versions(next(iter(loaded)).languages if loaded else ())  # the items are one project's
    keys = {item: _key(store, item, tools, solver_name() if item.with_proofs else "") for item in loaded}
    found = {item: store.get(key) for item, key in keys.items()}
    stale = [item for item, record in found.items() if record is None]
    jobs = [(item, store.get(_key(store, item, tools))) for item in stale]

    seconds: defaultdict[str, float] = defaultdict(float)
    failures = []
    answers = in_parallel(partial(_check, as_a_draft=drafts), jobs, "Checking items")
    for item, (answer, stopwatch) in zip(stale, answers, strict=True):
        for stage, spent in stopwatch.seconds.items():
            seconds[stage] += spent
        if isinstance(answer, VeritemError):
            failures.append(answer)
        else:
            found[item] = answer
            if answer.is_repeatable and not drafts:
                store.put(keys[item], answer)
    if failures:
        raise combined(failures)
    store.drop_unused()
    records = {
        item: record.model_copy(
            update={"name": item.path.name, "title": loaded[item].title, "brief": loaded[item].body}
        )
        for item, record in found.items()
        if record
    }
    stopwatch = Stopwatch()
    with stopwatch.stage("types"):
        require_well_typed(
            {record.name: record.listings for record in records.values() if not record.is_draft},
            cache.with_name(f"{cache.name}.types"),
        )
    seconds |= stopwatch.seconds if stale and "typescript" in stale[0].languages and not drafts else {}
    return CheckedBank(
        public=tuple(BankItem(item, record) for item, record in records.items() if not item.is_contest),
        contest=tuple(BankItem(item, record) for item, record in records.items() if item.is_contest),
        reused=len(loaded) - len(stale),
        seconds=dict(seconds),
    )


def keep_checked(item: Item, checked: CheckedItem, cache: Path) -> None:
    """Leaves an item that has passed to the next build, which then only proves."""
    assert checked.agreement
    store, tools = Cache(cache / "items", ItemRecord), [run.tool for run in checked.agreement.languages]
    store.put(_key(store, item, tools), item_record(checked, item.selection))


def _key(store: Cache[ItemRecord], item: Item, tools: Iterable[str], solver: str = "") -> str:
    return store.key(*tools, solver, item.source.text, repr(item.selection), *item.reading_texts)


def load_bank(items: Path) -> dict[Item, Brief]:
    """Reads every item and brief, so that errors in the files are reported before any slow check starts."""
    folders = item_folders(items)
    if problems := [problem for folder in folders for problem in problems_in_files(folder)]:
        raise combined(problems)
    return {load_item(folder): read_brief(folder) for folder in folders}


def _check(
    job: tuple[Item, ItemRecord | None], as_a_draft: bool
) -> tuple[ItemRecord | VeritemError, Stopwatch]:
    """The item comes with its record if that lacks only the proofs."""
    (item, record), stopwatch, decision = job, Stopwatch(), None
    try:
        if record is None or as_a_draft:
            checked = check_item(
                item, every_mutant=False, stopwatch=stopwatch, checks_types=False, as_a_draft=as_a_draft
            )
            if checked.failure:
                return checked.failure, stopwatch
            record, decision = item_record(checked, item.selection, item.languages), checked.decision
        if as_a_draft or not item.with_proofs:
            return record, stopwatch
        with stopwatch.stage("prove"):
            decision = decision or decide_item(item)
            limits = limits_for(decision.spec)
            proofs = prove_equivalents(decision, limits)
    except VeritemError as error:
        return error, stopwatch
    return with_proofs(record, proof_scope(decision.spec, limits), proofs), stopwatch
