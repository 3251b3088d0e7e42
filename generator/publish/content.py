"""Decides, by the phase, what the site may show. Every build goes through here."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from generator.bank.bank import CheckedBank, check_bank
from generator.bank.records import ItemRecord
from generator.contest.budgets.conduct import Conduct
from generator.contest.contest import Contest, guard_seal, open_contest
from generator.contest.entries import read_entries
from generator.contest.errata import read_errata
from generator.contest.results import Erratum, Results
from generator.contest.seal import follows_another_paper, note_revealed, read_seal, revealed_entry
from generator.contest.settings import Phase, Project
from generator.contest.standings import results_of
from generator.errors import BadInput, CheckFailed
from generator.publish import layout
from generator.publish.contest.pages import practice_pages, revealed_pages, sealed_pages
from generator.publish.pages import item_pages


@dataclass(frozen=True)
class SiteContent:
    phase: Phase
    bank: CheckedBank
    items: tuple[ItemRecord, ...]  # those that get pages
    contest: Contest | None = None
    errata: tuple[Erratum, ...] = ()
    warnings: tuple[str, ...] = ()
    results: Results | None = None  # once revealed, if any sheets were scored
    conducts: Mapping[str, Conduct] = field(default_factory=dict)  # likewise, if it was live; by pseudonym

    def pages(self) -> dict[str, layout.Content]:
        return item_pages(self.items) | self._contest_pages()

    def _contest_pages(self) -> dict[str, layout.Content]:
        if self.contest is None:
            return practice_pages()
        if self.phase is Phase.REVEALED:
            return revealed_pages(
                self.contest.opening,
                self.contest.opening_bytes,
                self.errata,
                self.results,
                self.conducts,
                self.items,
            )
        return sealed_pages(self.contest.opening.paper, self.contest.commitment, self.errata)


def site_content(project: Project) -> SiteContent:
    guard_seal(project)  # before the slow checks, which an edited item would only delay
    never_sealed = read_seal(project) is None
    if project.phase is Phase.REVEALED and never_sealed and follows_another_paper(project):
        raise BadInput(
            f"The paper `{project.paper.name}` has not been sealed, and this build would publish its key. "
            "If the phase is left over from the last paper, set `phase: sealed` in mkdocs.yml."
        )
    bank = check_bank(project.items, project.cache)
    if project.phase is Phase.PRACTICE:
        return SiteContent(project.phase, bank, bank.practice)
    contest = open_contest(project, sealing=True)
    errata, items, warnings = read_errata(project, contest.opening.paper), bank.practice, contest.warnings
    results, used = None, {source.name for source in contest.opening.sources}
    conducts: dict[str, Conduct] = {}
    if project.phase is Phase.REVEALED:
        if (entries := read_entries(project, contest.commitment)) is not None:
            results = results_of(contest.opening, contest.commitment, entries, errata)
            conducts = {entry.pseudonym: entry.conduct for entry in entries if entry.conduct}
        # Items that the paper did not use stay secret, for a later one.
        shown = (*items, *(item.record for item in bank.contest if item.record.name in used))
        items = tuple(sorted(shown, key=lambda record: record.name))
        note_revealed(project, contest.opening, contest.commitment)
        if never_sealed:
            warnings += ("warning: this paper is revealed without ever having been published sealed",)
    elif revealed_entry(project, contest.commitment):
        # A revealed build lets the paper's items become practice items, even if it was only a rehearsal.
        if opened := [item.name for item in items if item.name in used]:
            raise CheckFailed(
                f"The sealed paper uses {', '.join(opened)}, which this build would publish for practice. "
                "Set `use: contest` again in item.yml, or give `paper.name` a new value."
            )
        warnings += (
            f"warning: the key of `{project.paper.name}` was in an earlier build; if that was published, "
            "give `paper.name` a new value",
        )
    return SiteContent(project.phase, bank, items, contest, errata, warnings, results, conducts)


def require_public(files: Iterable[Path], project: Project) -> None:
    """MkDocs publishes all that lies in the docs, and follows links."""
    private = [project.items.resolve(), project.contest.resolve(), project.cache.resolve()]
    for file in files:
        if folder := next((folder for folder in private if file.resolve().is_relative_to(folder)), None):
            raise BadInput(
                f"{file}: would publish a part of {folder}, which holds answers; keep that out of the docs"
            )
