"""What was sealed, and what was revealed: the records that let a later run refuse an edit."""

import hashlib
from collections.abc import Mapping
from pathlib import PurePath
from typing import Literal

from generator.bank.brief import Brief
from generator.bank.item import Item
from generator.contest.budgets.rules import LiveRules
from generator.contest.chance import derive
from generator.contest.key import Opening
from generator.contest.settings import PaperSettings, Project
from generator.errors import BadInput, CheckFailed
from generator.stored import Record, read_stored, write_stored

SEAL_FILE = "seal.json"
_LEDGER_FILE = "revealed.json"
_UNSEAL = "If no candidate has seen the paper, `veritem paper --unseal` withdraws the seal."
Items = Mapping[Item, Brief]


class Seal(Record):
    """Its hashes are keyed by the secret, so it tells nothing of the items' contents or of the answers."""

    format_version: Literal[1] = 1
    commitment: str
    secret_check: str
    settings: PaperSettings
    items: dict[str, str]  # every contest item's fingerprint, since each had a part in the draw


class Revealed(Record):
    paper: str
    commitment: str
    specs: dict[str, str]  # SHA-256, by item


class Ledger(Record):
    format_version: Literal[1] = 1
    papers: tuple[Revealed, ...] = ()


def new_seal(project: Project, items: Items, secret: bytes, commitment: str) -> Seal:
    fingerprints = {
        item.path.name: _fingerprint(item, brief, secret) for item, brief in items.items() if item.is_contest
    }
    return Seal(
        commitment=commitment, secret_check=_check_of(secret), settings=project.paper, items=fingerprints
    )


def _check_of(secret: bytes) -> str:
    return derive(secret, "check").hex()


def _fingerprint(item: Item, brief: Brief, secret: bytes) -> str:
    implementations = [(PurePath(source.name).name, source.text) for source in item.implementations]
    return derive(
        secret, item.source.text, brief.title, brief.body, sorted(item.selection.veto), implementations
    ).hex()


def read_seal(project: Project) -> Seal | None:
    """Refuses while a paper of another name is still sealed: this build could give its items away."""
    for path in sorted(project.contest.glob(f"*/{SEAL_FILE}")):
        other = read_stored(path, Seal)
        if other and path.parent.name != project.paper.name and not revealed_entry(project, other.commitment):
            raise BadInput(
                f"{path}: the paper `{path.parent.name}` is sealed and not yet revealed, and mkdocs.yml names "
                f"`{project.paper.name}`. Name the sealed one again, and reveal it first. {_UNSEAL}"
            )
    return read_stored(project.paper_folder / SEAL_FILE, Seal)


def require_unchanged(project: Project, seal: Seal, items: Items, secret: bytes) -> None:
    if seal.secret_check != _check_of(secret):
        raise BadInput(
            f"{project.contest}: the secret is not the one that sealed `{project.paper.name}`; restore that"
        )
    revealed = revealed_entry(project, seal.commitment)
    problems = _item_problems(project, seal, items, secret, revealed)
    before, now = seal.settings.model_dump(mode="json"), project.paper.model_dump(mode="json")
    if project.paper.live is None and seal.settings.live == LiveRules():
        del before["live"]  # `veritem live` sealed it, with the default rules
    problems += [
        f"mkdocs.yml: `paper.{key}` was {before.get(key, 'not set')}"
        for key in before | now
        if before.get(key) != now.get(key)
    ]
    if problems:
        way_out = "For the next contest, give `paper.name` a new value." if revealed else _UNSEAL
        heading = f"The paper `{project.paper.name}` is sealed, and what it was drawn from has changed:"
        raise CheckFailed("\n".join([heading, *(f"  {p}" for p in problems), f"Undo the changes. {way_out}"]))


def _item_problems(
    project: Project, seal: Seal, items: Items, secret: bytes, revealed: Revealed | None
) -> list[str]:
    """After the reveal only the paper's own items matter, and they may become practice items."""
    by_name = {item.path.name: item for item in items}
    problems = []
    for name in revealed.specs if revealed else seal.items:
        item = by_name.get(name)
        if item is None:
            problems.append(f"{project.items / name}: was removed")
        elif _fingerprint(item, items[item], secret) != seal.items[name]:
            problems.append(f"{item.path}: was edited")
        elif not item.is_contest and not revealed:
            problems.append(f"{item.path}: is no longer a contest item, so it would be published")
    added = (
        []
        if revealed
        else [item for name, item in by_name.items() if item.is_contest and name not in seal.items]
    )
    return problems + [f"{item.path}: is a new contest item" for item in added]


def _ledger(project: Project) -> Ledger:
    return read_stored(project.contest / _LEDGER_FILE, Ledger) or Ledger()


def revealed_entry(project: Project, commitment: str) -> Revealed | None:
    return next((entry for entry in _ledger(project).papers if entry.commitment == commitment), None)


def follows_another_paper(project: Project) -> bool:
    return any(entry.paper != project.paper.name for entry in _ledger(project).papers)


def _spec_hashes(opening: Opening) -> dict[str, str]:
    return {source.name: hashlib.sha256(source.spec.encode()).hexdigest() for source in opening.sources}


def note_revealed(project: Project, opening: Opening, commitment: str) -> None:
    if not revealed_entry(project, commitment):
        entry = Revealed(paper=project.paper.name, commitment=commitment, specs=_spec_hashes(opening))
        write_stored(project.contest / _LEDGER_FILE, Ledger(papers=(*_ledger(project).papers, entry)))


def reuse_warnings(project: Project, opening: Opening, commitment: str) -> list[str]:
    """An item counts as the same under its old name, or with its old spec."""
    return [
        f"warning: the paper uses `{name}`, which the paper `{entry.paper}` has revealed"
        for entry in _ledger(project).papers
        if entry.commitment != commitment
        for name, digest in _spec_hashes(opening).items()
        if name in entry.specs or digest in entry.specs.values()
    ]
