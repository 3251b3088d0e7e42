"""The boundary: decides which files of a source a packet gets, and under what names. It writes nothing."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from generator.contest.packets.archives import inspect_archive
from generator.contest.packets.contents import Contents
from generator.contest.packets.identities import read_identities
from generator.contest.packets.names import (
    clutter_along,
    extension_of,
    is_change_notes,
    never_part_along,
    part_named,
    parts_along,
)
from generator.contest.packets.prose import Report, masked_name
from generator.contest.packets.rails import EVIDENCE_PACK, IDENTITY_MAPPING, Part, Rail
from generator.contest.packets.source import (
    Entry,
    child_of,
    files_under,
    names_in,
    plain_files_under,
    top_of,
)
from generator.contest.packets.tells import Tells
from generator.errors import BadInput, CheckFailed


@dataclass(frozen=True)
class Chosen:
    part: Part
    file: Entry


def entries_of(source: Path, report: Report) -> list[Entry]:
    top, entries = top_of(source), []
    for name in names_in(top):
        if reason := clutter_along([name]):
            report(f"left out: {source / name}: {reason}")
        else:
            entries.append(child_of(top, name))
    return entries


def part_of(entry: Entry) -> Part | None:
    return part_named(entry.steps[0])


def identities_in(entries: Sequence[Entry], rail: Rail, report: Report) -> set[str]:
    """An unreadable mapping stops only the open rail: the sealed one shows no prose of the entrant's."""
    names: set[str] = set()
    for entry in entries:
        if (part := part_of(entry)) and part.name == IDENTITY_MAPPING:
            for file in plain_files_under(entry):
                try:
                    found = read_identities(Path(str(file)))
                except BadInput as error:
                    if rail is Rail.OPEN:
                        raise
                    report(f"warning: {error}")
                else:
                    report(f"read: {file}: {'; '.join(sorted(found)) or 'no names'}")
                    names |= found
    return names


def select(entries: Sequence[Entry], rail: Rail, tells: Tells, report: Report) -> dict[str, Chosen]:
    """By path in the packet. Raises CheckFailed if something that no judge may see would get in."""
    everything = [file for entry in entries for file in plain_files_under(entry)]
    never = Contents(file for file in everything if never_part_along(file.steps))
    withheld = Contents(file for file in everything if _is_withheld_content(file, rail))
    chosen: dict[str, Chosen] = {}
    taken: dict[str, Entry] = {}
    stops: list[str] = []
    for entry in entries:
        part = part_of(entry)
        if part is None or not _is_taken_from_source(part, rail):
            report(f"left out: {entry}: {_why_not(part, rail)}")
            continue
        name = _canonical_name(entry, part, tells)
        if taken.setdefault(name, entry) is not entry:
            raise BadInput(f"{taken[name]} and {entry} would both be {name} in the packet; keep one")
        for file in files_under(entry, partial(_admits, rail, stops, report), report):
            if same := never.same_as(file):
                stops.append(f"{file}: has the same content as {same}, which no judge may see")
            elif same := withheld.same_as(file):
                report(f"left out: {file}: it is a copy of {same}, which the {rail} rail withholds")
            else:
                if rail is Rail.SEALED and is_change_notes(file.steps[-1]):
                    report(
                        f"warning: {file}: may be change notes, which this rail withholds; nothing was changed"
                    )
                inspect_archive(file, rail, never, tells, report)
                chosen[_path(name, file, part, tells, chosen, report)] = Chosen(part, file)
    if stops:
        raise CheckFailed("\n".join(stops))
    return chosen


def _is_taken_from_source(part: Part, rail: Rail) -> bool:
    return rail in part.rails and part.name != EVIDENCE_PACK


def _why_not(part: Part | None, rail: Rail) -> str:
    if part is None:
        return "it is not a part"
    if not part.rails:
        return f"no judge may see {part.name}"
    if rail in part.rails:
        return f"{part.name} comes from the organiser's checks, never from the source"
    return f"the {rail} rail withholds {part.name}"


def _is_withheld_content(file: Entry, rail: Rail) -> bool:
    """A source tree, a base or an entrant's evidence may rightly hold a copy of an artifact."""
    part = part_of(file)
    if part is None or not part.rails:
        return False
    is_single_file = len(file.steps) == 1 and rail not in part.rails and part.name != "submission_tree"
    return is_single_file or any(p.is_prose and rail not in p.rails for p in parts_along(file.steps))


def _admits(rail: Rail, stops: list[str], report: Report, entry: Entry) -> bool:
    linked = entry.real_steps != entry.steps
    lead = f"it leads to {'/'.join(entry.real_steps)}, and " if linked else ""
    if never := never_part_along((*entry.steps, *entry.real_steps)):
        stops.append(f"{entry}: {lead}no judge may see {never.name}; take it out of {entry.steps[0]}")
        return False
    parts: list[Part | None] = [*parts_along((*entry.steps, *entry.real_steps))]
    parts += map(part_named, entry.real_steps[:1])
    reasons = [_why_not(p, rail) for p in parts if p is None or not _is_taken_from_source(p, rail)]
    if reason := clutter_along(entry.real_steps) or next(iter(reasons), None):
        report(f"left out: {entry}: {lead}{reason}")
    return not reason


def _canonical_name(entry: Entry, part: Part, tells: Tells) -> str:
    extension = "" if entry.real.is_dir() else extension_of(entry.steps[0])
    return part.name + ("" if tells.named_in(extension) else extension)  # as in `brief.alice`


def _path(top: str, file: Entry, part: Part, tells: Tells, taken: Container[str], report: Report) -> str:
    path = "/".join([top, *file.steps[1:]])
    if not part.is_prose:
        return path
    masked = Path(top, *(masked_name(step, tells) for step in file.steps[1:]))
    free, number = masked.as_posix(), 1
    while free in taken:
        number += 1
        free = masked.with_stem(f"{masked.stem}-{number}").as_posix()
    if free != path:
        report(f"masked: {file}: its name -> {free}")
    return free
