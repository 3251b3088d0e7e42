"""A project's paper, from the draw to the reveal. Commands and the site's plugin start here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from generator.bank.bank import CheckedBank, check_bank, load_bank
from generator.bank.cache import Cache
from generator.contest.live_rules.receipts import signing_key
from generator.contest.paper.assembly import assemble
from generator.contest.paper.drawing import draw
from generator.contest.paper.ledger import hold_back, revealed_items
from generator.contest.paper.opening import Opening, commitment_to
from generator.contest.paper.pool import QuestionPool, question_pool
from generator.contest.paper.seal import (
    SEAL_FILE,
    WITHDRAWN_FOLDER,
    Items,
    Seal,
    keep_copies,
    new_seal,
    read_seal,
    require_unchanged,
)
from generator.contest.paper.secret import SECRET_FILE, read_secret
from generator.contest.settings import PaperSettings, Project
from generator.imp.spec import parse_spec
from generator.questions.live_rules import LiveRules
from generator.support.errors import BadInput, CheckFailed
from generator.support.files import write_private
from generator.support.parallel import in_parallel
from generator.support.randomness import derive
from generator.support.stored import Record, parse_stored, read_stored, write_stored

OPENING_FILE = "opening.json"
_DRAFT_FOLDER = ".draft"


@dataclass(frozen=True)
class Contest:
    opening: Opening
    opening_bytes: bytes  # as they were sealed; a later Veritem might write the same opening differently
    sealed: bool
    pseudonym_key: bytes
    signing_key: bytes  # of signed receipts, if the paper has its public half
    warnings: tuple[str, ...]

    @property
    def commitment(self) -> str:
        return commitment_to(self.opening_bytes)

    @property
    def unsealed_warning(self) -> str:
        name = self.opening.paper.name
        return f"warning: the paper `{name}` is not sealed, so an edit to an item may still change it"


def guard_items(project: Project) -> None:
    """Checks that no contest item has become a practice item by accident. Call it before publishing any."""
    items = load_bank(project.items)
    if seal := read_seal(project):
        require_unchanged(project, seal, items, read_secret(project.contest))
    hold_back(project, items)


def checked_bank(project: Project, drafts: bool = False) -> CheckedBank:
    seal = read_seal(project)
    return check_bank(
        project.items, project.cache, seal.items if seal else (), project.languages, project.proofs, drafts
    )


def has_secret(project: Project) -> bool:
    return (project.contest / SECRET_FILE).exists()


def pools_of(project: Project, settings: PaperSettings | None = None) -> list[QuestionPool]:
    """What the items can supply to a paper with these settings; by default, to the project's own."""
    seal = None if settings else read_seal(project)
    settings = settings or (seal.settings if seal else project.paper)
    take = partial(question_pool, settings=settings, as_released=bool(seal and seal.format_version == 1))
    return list(in_parallel(take, checked_bank(project).contest, "Finding questions"))


def open_contest(
    project: Project, sealing: bool = False, pools: Sequence[QuestionPool] | None = None
) -> Contest:
    """Loads the sealed paper if there is one, and otherwise draws one from the secret."""
    had_secret = has_secret(project)
    items, seal, secret = load_bank(project.items), read_seal(project), read_secret(project.contest)
    seed, stored = derive(secret, "paper", project.paper.name), project.paper_folder / OPENING_FILE
    if seal:
        require_unchanged(project, seal, items, secret)
        project = replace(project, paper=seal.settings, languages=seal.languages)
    data = stored.read_bytes() if seal and stored.exists() else b""
    if not seal or commitment_to(data) != seal.commitment:
        data = _draw(project, items, pools, seed, seal) if seal else _draft(project, items, pools, seed)
        if seal or sealing:
            write_private(stored, data)
        if sealing and not seal:
            write_stored(
                project.paper_folder / SEAL_FILE, new_seal(project, items, secret, commitment_to(data))
            )
            keep_copies(project, items)
    opening = parse_stored(data, str(stored), Opening)
    warnings = tuple(_reuse_warnings(project, items, opening, commitment_to(data)))
    if not had_secret:
        warnings += (f"Made the secret {project.contest / SECRET_FILE}. Back it up; git ignores it.",)
    return Contest(
        opening, data, bool(seal or sealing), derive(seed, "pseudonyms"), signing_key(seed), warnings
    )


class _Draft(Record):
    opening: bytes


def _draft(project: Project, items: Items, pools: Sequence[QuestionPool] | None, seed: bytes) -> bytes:
    """An unsealed paper, which is drawn once for `paper`, `key` and the build that seals it."""
    # It holds the key, so it is kept with the secret, and not with the rest of the cache.
    store = Cache(project.contest / _DRAFT_FOLDER, _Draft, ("questions", "contest"))
    sources = (
        text
        for it in checked_bank(project).contest
        for text in (it.record.model_dump_json(), repr(it.item.implementations), *it.item.reading_texts)
    )
    key = store.key(
        seed.hex(), project.paper.model_dump_json(), repr(sorted(_public(project, items, None))), *sources
    )
    if (draft := store.get(key)) is None:
        store.put(key, draft := _Draft(opening=_draw(project, items, pools, seed, None)))
    store.drop_unused()
    return draft.opening


def _public(project: Project, items: Items, commitment: str | None) -> set[str]:
    return {*_copies(items), *revealed_items(project, items, commitment)}


def _draw(
    project: Project, items: Items, pools: Sequence[QuestionPool] | None, seed: bytes, seal: Seal | None
) -> bytes:
    """Draws the opening, leaving out the items that are already public if the others can fill the paper."""
    commitment = seal.commitment if seal else None
    public, pools = _public(project, items, commitment), pools_of(project) if pools is None else pools
    fresh = [pool for pool in pools if pool.name not in public]
    for offered in [fresh, pools] if public else [pools]:
        try:
            drawn = draw(offered, project.paper, seed)
        except BadInput:
            if offered is pools:
                raise
            continue
        data = assemble(drawn, project.paper, seed, project.cache, commitment).to_bytes()
        if commitment in (None, commitment_to(data)):
            return data
    raise CheckFailed(
        f"{project.paper_folder / OPENING_FILE}: is missing or damaged, and drawing again does not give the "
        "sealed paper. Restore the file, or use the version of Veritem that sealed it."
    )


def open_live_contest(project: Project) -> Contest:
    """Seals the paper for a live round, with the default rules if `mkdocs.yml` gives none."""
    seal = read_seal(project)
    if seal and not seal.settings.live:
        raise BadInput(
            f"The paper `{project.paper.name}` was sealed as a static one, whose questions the site publishes. "
            "For a live round give `paper.name` a new value; or, if nobody has seen it, run `veritem paper --unseal`."
        )
    if not seal and not project.paper.live:
        project = replace(project, paper=project.paper.model_copy(update={"live": LiveRules()}))
    return open_contest(project, sealing=True)


def _copies(items: Items) -> dict[str, str]:
    """Maps each contest item that has the same program as a practice item to that item's name."""
    programs = {item: parse_spec(item.source).program for item in items}
    practice = {programs[item]: item.path.name for item in items if not item.is_contest}
    return {i.path.name: practice[programs[i]] for i in items if i.is_contest and programs[i] in practice}


def _reuse_warnings(project: Project, items: Items, opening: Opening, commitment: str) -> list[str]:
    reasons = {
        name: f"whose program the practice item `{copy}` publishes" for name, copy in _copies(items).items()
    }
    revealed = revealed_items(project, items, commitment)
    reasons |= {name: f"which the paper `{paper}` has revealed" for name, paper in revealed.items()}
    return [
        f"warning: the paper uses `{s.name}`, {reasons[s.name]}" for s in opening.sources if s.name in reasons
    ]


def unseal(project: Project) -> Path:
    """Moves the paper's files aside, and returns where to. Nothing is deleted."""
    if not read_stored(project.paper_folder / SEAL_FILE, Seal):
        raise BadInput(f"The paper `{project.paper.name}` is not sealed.")
    withdrawn = project.contest / WITHDRAWN_FOLDER
    withdrawn.mkdir(exist_ok=True)
    place = withdrawn / f"{project.paper.name}-{len(list(withdrawn.iterdir())) + 1}"
    return project.paper_folder.rename(place)
