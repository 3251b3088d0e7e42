"""Decides, by the phase, what the site may show. Every build goes through here."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from generator.bank.bank import CheckedBank
from generator.bank.records import ItemRecord
from generator.contest import paths
from generator.contest.paper.errata import read_errata
from generator.contest.paper.ledger import note_revealed, revealed_entry
from generator.contest.paper.lifecycle import Contest, checked_bank, guard_items, open_contest
from generator.contest.paper.opening import Opening
from generator.contest.paper.seal import read_seal
from generator.contest.results.models import Erratum
from generator.contest.rounds import RevealedRound, earlier_rounds, read_round, require_ready_to_reveal
from generator.contest.settings import Phase, Project
from generator.contest.views.pages import revealed_pages, sealed_pages, waiting_pages
from generator.practice.drawing import practice_of
from generator.render import layout
from generator.support.errors import BadInput, CheckFailed
from generator.website.item_pages import item_pages, pages_of_item
from generator.website.rounds import sealed_items, under_folder


@dataclass(frozen=True)
class ShownRound:
    round: RevealedRound
    items: tuple[ItemRecord, ...]

    def pages(self) -> dict[str, layout.Content]:
        it = self.round
        pages = revealed_pages(it.opening, it.opening_bytes, it.errata, it.results, it.activities, self.items)
        for item in self.items:
            pages |= pages_of_item(item)
        return pages


@dataclass(frozen=True)
class SiteContent:
    project: Project
    bank: CheckedBank
    items: tuple[ItemRecord, ...]  # those that get pages under `items/`
    rounds: tuple[ShownRound, ...]  # in the `revealed` phase, the last is the project's own paper
    contest: Contest | None
    errata: tuple[Erratum, ...]
    practice: Mapping[str, Opening]  # by item
    warnings: tuple[str, ...]

    @property
    def phase(self) -> Phase:
        return self.project.phase

    def pages(self) -> dict[str, layout.Content]:
        rounds = {shown.round.name: shown.pages() for shown in self.rounds}
        if self.contest is None:
            pages = waiting_pages() if self.bank.contest or self.rounds else {}
        elif self.phase is Phase.SEALED:
            pages = sealed_pages(self.contest.opening.paper, self.contest.commitment, self.errata)
        else:
            pages = dict(rounds[self.rounds[-1].round.name])
        pages = item_pages(self.items, self.practice, self.project.cache) | pages
        for name, of_round in rounds.items():
            pages |= under_folder(of_round, paths.round_folder(name))
        return pages

    def note_published(self) -> None:
        """Records a reveal in the ledger. Call it once the real site, not a preview, is written."""
        if self.phase is Phase.REVEALED:
            last = self.rounds[-1].round
            note_revealed(self.project, last.opening, last.commitment, scored=last.results is not None)


def site_content(project: Project, drafts: bool = False) -> SiteContent:
    """With `drafts`, which only a preview may ask for, an item that has changed is not checked whole."""
    # What is quick to refuse comes before the slow checks.
    guard_items(project)
    seal, revealing = read_seal(project), project.phase is Phase.REVEALED
    if revealing:
        require_ready_to_reveal(project, seal)
    rounds = earlier_rounds(project)
    bank = checked_bank(project, drafts and project.phase is Phase.PRACTICE)
    contest = None if project.phase is Phase.PRACTICE else open_contest(project, sealing=True)
    if contest and revealing:
        rounds.append(read_round(project, contest.commitment))
    checked = (*bank.practice, *(item.record for item in bank.contest))
    shown = tuple(ShownRound(it, sealed_items(it.opening, checked, project)) for it in rounds)
    items, warnings = {item.name: item for item in bank.practice}, list(contest.warnings if contest else ())
    if revealing:
        # Items that the paper did not use stay secret, for a later one.
        items |= {item.name: item for item in shown[-1].items}
        warnings += _edits_not_shown(shown[-1].items, checked)
    elif seal and revealed_entry(project, seal.commitment):
        _require_unopened(contest, bank.practice)
        warnings.append(
            f"warning: the key of `{project.paper.name}` was in an earlier build, and is not in this one. If it "
            "was published, give `paper.name` a new value: the round then stays on the site."
        )
    errata = read_errata(project, contest.opening.paper) if contest else ()
    listed = tuple(items[name] for name in sorted(items))
    as_sealed = {item.name for item in shown[-1].items} if revealing else set()
    practised = [it for it in bank.public if it.record.name not in as_sealed and not it.record.is_draft]
    practice = practice_of(practised, project.cache)
    return SiteContent(project, bank, listed, shown, contest, errata, practice, tuple(warnings))


def _edits_not_shown(sealed: Sequence[ItemRecord], checked: Sequence[ItemRecord]) -> Iterator[str]:
    now = {item.name: (item.spec, item.title, item.brief) for item in checked}
    for item in sealed:
        if now.get(item.name) != (item.spec, item.title, item.brief):
            yield f"note: `{item.name}` has changed; it is shown as it was sealed, until `paper.name` changes"


def _require_unopened(contest: Contest | None, practice: Sequence[ItemRecord]) -> None:
    """Refuses to publish a sealed paper's item for practice, which an earlier revealed build would allow."""
    used = {source.name for source in contest.opening.sources} if contest else ()
    if opened := [item.name for item in practice if item.name in used]:
        raise CheckFailed(
            f"The sealed paper uses {', '.join(opened)}, which this build would publish for practice. "
            "Set `use: contest` again in item.yml, or give `paper.name` a new value."
        )


def require_public(files: Iterable[Path], project: Project) -> None:
    """Refuses a docs file that lies in, or links into, a private folder: MkDocs would publish it."""
    private = [project.items.resolve(), project.contest.resolve(), project.cache.resolve()]
    for file in files:
        if folder := next((folder for folder in private if file.resolve().is_relative_to(folder)), None):
            raise BadInput(
                f"{file}: would publish a part of {folder}, which holds answers; keep that out of the docs"
            )
