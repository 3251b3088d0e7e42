"""The answers that were last scored, by candidate. The file holds names, so it stays with the organiser."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Literal

from generator.contest.results import Entry
from generator.contest.settings import Project
from generator.errors import BadInput
from generator.files import write_private
from generator.stored import Record, read_stored

ENTRIES_FILE = "entries.json"
PREVIOUS_FILE = "entries.previous.json"


class _Entries(Record):
    format_version: Literal[1] = 1
    commitment: str
    candidates: dict[str, Entry]


def read_entries(project: Project, commitment: str) -> tuple[Entry, ...] | None:
    """None when nothing was scored."""
    path = project.paper_folder / ENTRIES_FILE
    stored = read_stored(path, _Entries)
    if stored and stored.commitment != commitment:
        raise BadInput(
            f"{path}: holds answers to another paper (commitment {stored.commitment:.12}, not "
            f"{commitment:.12}). Run `veritem score` on this paper's sheets, or move the file away."
        )
    return tuple(stored.candidates.values()) if stored else None


def stored_pseudonyms(project: Project, commitment: str) -> dict[str, str]:
    """By name. A file that is damaged or for another paper has none: scoring again is how it is mended."""
    with suppress(BadInput):
        stored = read_stored(project.paper_folder / ENTRIES_FILE, _Entries)
        if stored and stored.commitment == commitment:
            return {name: entry.pseudonym for name, entry in stored.candidates.items()}
    return {}


def replace_entries(project: Project, commitment: str, candidates: Mapping[str, Entry]) -> None:
    """Keeps the file that it replaces, unless nothing changed: repeating a mistaken run loses nothing."""
    path = project.paper_folder / ENTRIES_FILE
    entries = _Entries(commitment=commitment, candidates=dict(sorted(candidates.items())))
    data = entries.model_dump_json().encode() + b"\n"
    if path.exists() and (previous := path.read_bytes()) != data:
        write_private(path.with_name(PREVIOUS_FILE), previous)
    write_private(path, data)
