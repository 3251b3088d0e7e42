"""Writes one packet's files, from what was selected for it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from generator.contest.packets.evidence import Checker
from generator.contest.packets.formats import INDEX_FILE, MANIFEST_FILE, Checks, Manifest
from generator.contest.packets.notices import NOTICE_FILE, notice
from generator.contest.packets.prose import MAX_PROSE_BYTES, Report, masked_prose
from generator.contest.packets.rails import ORGANISERS_PARTS, Rail
from generator.contest.packets.scanning import tells_in
from generator.contest.packets.selection import Chosen
from generator.contest.packets.store import Store
from generator.contest.packets.tells import Tells
from generator.contest.packets.verify import absent_parts
from generator.files import user_cache
from generator.stored import write_stored


@dataclass(frozen=True)
class Request:
    rail: Rail
    out: Path
    index: Callable[[Path, Rail, Sequence[str], Sequence[str]], bytes]  # packet, rail, paths, absent
    report: Report
    checks: Checks | None = None
    allow_weak_host: bool = False
    store: Path | None = None


class Writer:
    def __init__(self, request: Request, scratch: Path, tells: Tells) -> None:
        self._request, self._tells, self._report = request, tells, request.report
        self._store = Store(request.store or scratch)
        self._checker = None
        if request.checks and request.rail is Rail.OPEN:
            kept = Store(request.store or user_cache() / "packets")
            self._checker = Checker(request.checks, request.allow_weak_host, kept, request.report)
        elif request.checks:
            self._report("warning: the checks were not run: the sealed rail has no evidence pack")

    def write(self, packet: Path, chosen: Mapping[str, Chosen], author: Tells) -> Manifest:
        rail, store, files = self._request.rail, self._store, dict[str, str]()

        def add(path: str, digest: str) -> None:
            store.copy_out(digest, packet / path)
            files[path] = digest

        for path, choice in sorted(chosen.items()):
            add(path, self._prose(choice) if choice.part.is_prose else self._faithful(choice, author))
            if not choice.part.is_prose and choice.file.real.stat().st_mode & 0o100:
                (packet / path).chmod(0o755)
        add(NOTICE_FILE, store.put_bytes(notice(rail)))
        if self._checker:
            for path, digest in self._checker.evidence(packet, files, self._tells, store).items():
                add(path, digest)
        absent, paths = absent_parts(rail, files), sorted(files.keys() - {NOTICE_FILE})
        add(INDEX_FILE, store.put_bytes(self._request.index(packet, rail, paths, absent)))
        manifest = Manifest(rail=rail, files=dict(sorted(files.items())), absent=absent)
        write_stored(packet / MANIFEST_FILE, manifest)
        return manifest

    def _prose(self, choice: Chosen) -> str:
        file, fault = choice.file, f"is larger than {MAX_PROSE_BYTES:,} bytes"
        if file.real.stat().st_size <= MAX_PROSE_BYTES:
            data = file.real.read_bytes()
            masked = masked_prose(data, self._tells, str(file), self._report)
            if masked not in (None, data) and choice.part.name in ORGANISERS_PARTS:
                self._report(f"warning: {file}: your own text was masked; is a name one of its words?")
            if masked is not None:
                return self._store.put_bytes(masked)
            fault = "is not plain text"
        self._report(f"warning: {file}: {fault}, so nothing in it was masked; read it yourself")
        return self._faithful(choice, self._tells)

    def _faithful(self, choice: Chosen, tells: Tells) -> str:
        file = choice.file
        if not choice.part.is_prose and (named := tells.named_in("/".join(file.steps[1:]))):
            self._report(f"warning: {file}: its path names {', '.join(sorted(named))}; nothing was changed")
        with file.real.open("rb") as content:
            if named := tells_in(content, tells):
                self._report(f"warning: {file}: names {', '.join(sorted(named))}; nothing was changed")
        return self._store.put_file(file.real)
