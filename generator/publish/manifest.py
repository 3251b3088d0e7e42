"""`veritem.json`, at a site's root: where an appeal starts. It says what to check, and proves nothing itself."""

import hashlib
from typing import Annotated, Literal

from pydantic import StringConstraints

from generator.contest.settings import Phase
from generator.stored import Record

MANIFEST = "veritem.json"

_Hash = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
_Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$", max_length=255)]
# No part starts with a dot, so none leads out of the site.
_Path = Annotated[str, StringConstraints(pattern=r"^[\w-][\w .-]*(/[\w-][\w .-]*)*$", max_length=1000)]


class Manifest(Record):
    format_version: Literal[1] = 1
    tool_version: str
    phase: Phase
    commitment: _Hash | None
    items: tuple[_Name, ...]  # those that have pages
    directory_urls: bool  # with `unlinked`, all that a generated page takes from the site's settings
    unlinked: tuple[str, ...]  # written pages that the organiser left out
    files: dict[_Path, _Hash]


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
