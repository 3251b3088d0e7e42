"""Builds a packet for each of many entrants, under masks that tell nothing of who or in what order."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

from generator.contest.packets.destination import real, replacing, require_usable
from generator.contest.packets.formats import BATCH_FILE, MANIFEST_FILE, BatchManifest, Manifest
from generator.contest.packets.identities import could_be_a_name
from generator.contest.packets.masks import new_masks, read_masks, save_masks
from generator.contest.packets.names import part_named
from generator.contest.packets.notices import SUMMARY_FILE, summary
from generator.contest.packets.prose import Report
from generator.contest.packets.rails import EVIDENCE_PACK, ORGANISERS_PARTS
from generator.contest.packets.selection import entries_of, identities_in, part_of, select
from generator.contest.packets.source import Entry, require_utf8_name
from generator.contest.packets.tells import Tells
from generator.contest.packets.writing import Request, Writer
from generator.errors import BadInput, VeritemError, combined
from generator.files import sha256_of
from generator.stored import write_stored


def build_batch(entrants: Path, mapping: Path, request: Request) -> dict[str, Manifest]:
    """The manifests, by mask."""
    rail, report = request.rail, request.report
    require_usable(request.out, entrants, request.store)
    _require_apart(mapping, entrants, request.out)
    top = entries_of(entrants, report)
    folders = _entrants_among(top, entrants)
    shared = [entry for entry in top if entry.steps[0] not in folders]
    masks = (read_masks(mapping) or new_masks()).including(folders)
    own = {name: _own_entries(entrants / name, shared, report) for name in folders}
    everyone = identities_in(shared, rail, report)
    authors = {
        name: Tells([*everyone, *identities_in(entries, rail, report), *filter(could_be_a_name, [name])])
        for name, entries in own.items()
    }
    tells = Tells(name for author in authors.values() for name in author.names)
    chosen, errors = {}, []
    for name in folders:
        try:
            chosen[name] = select([*shared, *own[name]], rail, tells, report)
        except VeritemError as error:
            errors.append(error)
    if errors:
        raise combined(errors)
    with replacing(request.out) as (draft, scratch):
        writer = Writer(request, scratch, tells)
        manifests = {
            mask: writer.write(draft / mask, chosen[name], authors[name])
            for mask, name in sorted((masks.mask_of(name), name) for name in folders)
        }
        (draft / SUMMARY_FILE).write_bytes(summary(rail, len(manifests)))
        paths = [*(f"{mask}/{MANIFEST_FILE}" for mask in manifests), SUMMARY_FILE]
        files = {path: sha256_of(draft / path) for path in paths}
        write_stored(draft / BATCH_FILE, BatchManifest(rail=rail, files=files))
        save_masks(mapping, masks)  # first, so that no packet is ever without its entry
    return manifests


def _require_apart(mapping: Path, entrants: Path, out: Path) -> None:
    path, root = real(mapping), real(entrants)
    if path.is_relative_to(real(out)):
        raise BadInput(f"{mapping}: lies inside {out}, where judges would find it; keep it elsewhere")
    if path.is_relative_to(root) and (path.parent != root or part_named(path.name)):
        raise BadInput(f"{mapping}: lies among the parts in {entrants}; keep it elsewhere")


def _entrants_among(top: Sequence[Entry], entrants: Path) -> list[str]:
    names = [e.steps[0] for e in top if e.real.is_dir() and not part_of(e) and not e.steps[0].startswith(".")]
    if not names:
        raise BadInput(f"{entrants}: has no entrant's folder; for one entrant, use `veritem packet build`")
    seen = set()
    for name in names:
        require_utf8_name(name, entrants / name)
        if (composed := unicodedata.normalize("NFC", name)) in seen:
            raise BadInput(f"{entrants / name}: another folder has this name in another Unicode form")
        seen.add(composed)
    return names


def _own_entries(folder: Path, shared: Sequence[Entry], report: Report) -> list[Entry]:
    """An entrant cannot replace the organiser's parts."""
    entries, own = entries_of(folder, report), []
    if not any(map(part_of, entries)):
        raise BadInput(f"{folder}: holds no part, such as artifacts; if it is no entrant's, move it away")
    for entry in entries:
        part = part_of(entry)
        rival = next((other for other in shared if part_of(other) is part), None)
        if part is None or rival is None or not part.rails or part.name == EVIDENCE_PACK:
            own.append(entry)
        elif part.name in ORGANISERS_PARTS:
            report(f"left out: {entry}: every entrant gets {rival}")
        else:
            raise BadInput(f"{entry}: {rival} is shared by every entrant, and is the same part; keep one")
    return own
