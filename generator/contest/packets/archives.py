"""Looks inside a zip or a tar. Its bytes must stay as they are, so it can only stop the build or be warned of."""

import hashlib
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import IO

from generator.contest.packets.contents import Contents
from generator.contest.packets.names import is_version_control, never_part_along, parts_along
from generator.contest.packets.prose import Report
from generator.contest.packets.rails import Rail
from generator.contest.packets.scanning import CHUNK, tells_in
from generator.contest.packets.source import Entry
from generator.contest.packets.tells import Tells
from generator.errors import CheckFailed

MAX_SCANNED_BYTES = 1 << 30  # unpacked, for each archive
_ZIP, _COMPRESSED = (b"PK\x03\x04",), (b"\x1f\x8b", b"BZh9", b"\xfd7zXZ\0")
_CLOSED = (b"7z\xbc\xaf\x27\x1c", b"Rar!\x1a\x07", b"\x28\xb5\x2f\xfd")
_NESTED = re.compile(r"(?i)\.(zip|tar|tgz|gz|bz2|xz|zst|7z|rar)$")
_DAMAGE = (
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, ValueError, RuntimeError),
)


@dataclass(frozen=True)
class _Member:
    name: str
    size: int
    owners: tuple[str, ...]
    open: Callable[[], IO[bytes] | None]


def inspect_archive(file: Entry, rail: Rail, never: Contents, tells: Tells, report: Report) -> None:
    """Does nothing for a file that is no archive."""
    with file.real.open("rb") as stream:
        head = stream.read(262)
    is_tar = head.startswith(_COMPRESSED) or head[257:] == b"ustar"
    if head.startswith(_CLOSED):
        report(f"warning: {file}: is an archive that cannot be opened here; look inside it yourself")
    if not is_tar and not head.startswith(_ZIP):
        return
    warnings = {"is an archive, and keeps its members' times"} if rail is Rail.SEALED else set()
    named, left = set[str](), MAX_SCANNED_BYTES
    try:
        for member in _tar_members(file) if is_tar else _zip_members(file):
            steps = re.split(r"[/\\]", member.name)
            if part := never_part_along(steps):
                raise CheckFailed(f"{file}: holds {member.name}, and no judge may see {part.name}")
            warnings.update(_warnings(member, steps, rail))
            named |= tells.named_in("\n\n".join([member.name, *member.owners]))
            try:
                if same := never.find(member.size, partial(_digest, member)):
                    raise CheckFailed(
                        f"{file}: its {member.name} is a copy of {same}, which no judge may see"
                    )
                if tells.names and left > 0 and (content := member.open()):
                    named |= tells_in(content, tells, left)
            except _DAMAGE:
                warnings.add("has members that cannot be read; look inside it yourself")
            left -= member.size
    except _DAMAGE:
        warnings.add("cannot be read to its end as a zip or a tar; look inside it yourself")
    if left < 0 and tells.names:
        warnings.add(f"only its first {MAX_SCANNED_BYTES:,} bytes were searched for names")
    if named:
        warnings.add(f"names {', '.join(sorted(named))} inside; nothing was changed")
    for warning in sorted(warnings):
        report(f"warning: {file}: {warning}")


def _warnings(member: _Member, steps: list[str], rail: Rail) -> Iterator[str]:
    yield from (f"holds version control ({step})" for step in steps if is_version_control(step))
    for part in parts_along(steps):
        if rail not in part.rails:
            yield f"holds {part.name}, which the {rail} rail withholds"
    yield from (f"records the owner {owner}" for owner in member.owners if owner not in ("", "root"))
    if _NESTED.search(member.name):
        yield f"holds another archive, {member.name}, which was not opened"


def _digest(member: _Member) -> str:
    digest, content = hashlib.sha256(), member.open()
    while content and (chunk := content.read(CHUNK)):
        digest.update(chunk)
    return digest.hexdigest()


def _zip_members(file: Entry) -> Iterator[_Member]:
    with zipfile.ZipFile(file.real) as archive:
        for info in archive.infolist():
            yield _Member(info.filename, info.file_size, (), partial(_open_zipped, archive, info))


def _open_zipped(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("zipfile unpacks the other methods without a bound on memory")
    return archive.open(info)


def _tar_members(file: Entry) -> Iterator[_Member]:
    with tarfile.open(file.real) as archive:
        for info in archive:
            content = partial(archive.extractfile, info) if info.isfile() else lambda: None
            yield _Member(info.name, info.size, (info.uname, info.gname), content)
