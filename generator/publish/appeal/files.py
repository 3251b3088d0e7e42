"""Holds a site's files to its manifest, and to what the page functions make of the checked records."""

import re
from collections.abc import Mapping
from typing import TypeVar

from mkdocs.structure.files import File
from pydantic import BaseModel

from generator.contest.appeal.report import Report
from generator.contest.appeal.sites import Site
from generator.contest.key import Opening, commitment_to
from generator.errors import BadInput, CheckFailed, CouldNotCheck
from generator.publish import layout
from generator.publish.contest import paths
from generator.publish.contest.paths import OPENING
from generator.publish.links import Download, with_links
from generator.publish.manifest import MANIFEST, Manifest, digest
from generator.stored import parse_stored
from generator.text import short_line

Model = TypeVar("Model", bound=BaseModel)

_GENERATED = ("items/", "contest/")
# Scripts that have changed since a release, by its version. Without these, its sites could not be vouched for.
_AS_RELEASED = {
    (
        "0.1.0",
        "contest/assets/controls.js",
    ): "46dbc52d8dbca7e0e6814947f774978b44610bbefb54962e8ee0a9e9dc6ec29f",
}
_ARTICLE = '<article class="md-content__inner md-typeset">'
# What Material can be set to put around a page's content: its edit buttons, and a feedback form.
_BEFORE = re.compile(
    r'(\s*<a [^<>]*class="md-content__button[^<>]*>\s*<svg[^<>]*>(<path [^<>]*/>)+</svg>\s*</a>)*\s*'
)
_AFTER = re.compile(
    r'\s*(<form class="md-feedback" name="feedback" hidden>((?!</form).)*</form>\s*)?</article>', re.DOTALL
)


def read_manifest(site: Site) -> Manifest:
    data = site.read(MANIFEST)
    if data is None:
        if any(site.read(path) is not None for path in ("assets/repeat.js", paths.PAPER)):
            raise CheckFailed(f"{MANIFEST}: is missing from the site")
        raise BadInput(f"There is no {MANIFEST} here; give the root of a site that Veritem built.")
    try:
        return parse_stored(data, MANIFEST, Manifest)
    except BadInput as error:
        newer = str(error).startswith(f"{MANIFEST}: has format version")
        raise (CouldNotCheck if newer else CheckFailed)(short_line(str(error))) from None


class SiteFiles:
    def __init__(self, site: Site, manifest: Manifest, report: Report) -> None:
        self._site, self._manifest, self._report = site, manifest, report
        self._records: dict[str, bytes | None] = {}  # kept, so that the file compared is the one decided
        self._read: set[str] = set()
        self.compared: set[str] = set()

    def exists(self, path: str) -> bool:
        return path in self._manifest.files or self._site.read(path) is not None

    def read(self, path: str) -> bytes | None:
        if path in self._records:
            return self._records[path]
        self._read.add(path)
        data, listed = self._site.read(path), self._manifest.files.get(path)
        if data is None and listed:
            self._report.faults.append(f"{path}: is missing")
        elif data is None or not listed:
            problem = "is missing" if data is None else f"is not listed in {MANIFEST}"
            self._report.text_differs(f"{path}: {problem}", self._manifest.tool_version)
        elif digest(data) != listed:
            self._report.faults.append(f"{path}: does not have the hash that {MANIFEST} gives")
        return data

    def record(self, path: str, model: type[Model]) -> Model | None:
        """Every version publishes these. None, with the cause in the report, if it cannot be read."""
        data = self._records[path] = self.read(path)
        if data is None:
            self._report.faults.append(f"{path}: is missing")
            return None
        try:
            return parse_stored(data, path, model)
        except BadInput as error:
            self._report.text_differs(str(error), self._manifest.tool_version)
            return None

    def opening(self) -> Opening | None:
        """As `record`, and it must open the manifest's commitment."""
        opening, data = self.record(OPENING, Opening), self.read(OPENING)
        if data is not None and (found := commitment_to(data)) != self._manifest.commitment:
            self._report.faults.append(f"{OPENING}: does not open the commitment; its hash is {found}")
        return opening

    def compare(self, expected: Mapping[str, layout.Content]) -> None:
        for source, content in expected.items():
            file = self._file(source)
            path = source if isinstance(content, bytes) else file.dest_uri
            self.compared.add(path)
            if (data := self.read(path)) is None:
                continue
            if isinstance(content, bytes):
                same = data == content or digest(data) == _AS_RELEASED.get(
                    (self._manifest.tool_version, path)
                )
            else:
                same = _frames(data, with_links(content.html, file, self._linked))
            self._report.text(path, same, True, self._manifest.tool_version)

    def check_the_rest(self, all_compared: bool) -> None:
        """Some files follow from no record, such as the prize's page. They have only their hashes."""
        for path in self._manifest.files:
            if path not in self._read:
                self.read(path)
            if all_compared and path.startswith(_GENERATED) and path not in self.compared:
                self._report.text_differs(f"{path}: follows from no record", self._manifest.tool_version)

    def _file(self, source: str) -> File:
        kind = Download if source in self._manifest.files else File  # a page lies under another name
        return kind(source, None, "", self._manifest.directory_urls)

    def _linked(self, source: str) -> File | None:
        dropped = source in self._manifest.unlinked and not source.startswith(_GENERATED)
        return None if dropped else self._file(source)


def _frames(page: bytes, content: str) -> bool:
    """Whether the page's one article is this content. The theme around it is the organiser's own."""
    _, *articles = page.decode(errors="replace").split(_ARTICLE)
    if len(articles) != 1:
        return False
    before, found, after = articles[0].partition(content.strip())
    return bool(found and _BEFORE.fullmatch(before) and _AFTER.match(after))
