"""The MkDocs plugin: checks the items, then hands MkDocs the pages that `content.py` makes of them."""

import re
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import unescape
from pathlib import Path
from typing import TYPE_CHECKING

from markupsafe import escape
from mkdocs.config import base, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents
from mkdocs.utils import clean_directory
from mkdocs.utils.templates import TemplateContext

from generator import __version__
from generator.bank.bank import load_bank
from generator.contest import paths
from generator.contest.manifest import MANIFEST, KeptRound, SiteManifest, digest
from generator.contest.paper.seal import commitments_in
from generator.contest.rounds import require_known
from generator.contest.settings import Project, project_from
from generator.contest.views.pages import waiting_pages
from generator.hutter.views import paths as hutter_paths
from generator.hutter.views.pages import hutter_pages
from generator.packets.views.rails_page import RAILS_PAGE, rails_page
from generator.render import layout
from generator.support.errors import BadInput, VeritemError
from generator.support.extras import as_missing_extra
from generator.support.litter import is_litter
from generator.support.parallel import keeping_workers
from generator.support.project import own_site, plugin_options
from generator.support.stored import read_stored, write_stored
from generator.website import swap
from generator.website.content import SiteContent, require_public, site_content
from generator.website.links import Download, with_links
from generator.website.preview import Preview

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

_MOST_ITEMS_IN_THE_MENU = 60  # every item's pages repeat the menu, so its cost grows with their square
# Untrusted text cannot match this: its `<` and `"` are escaped.
_SECTION = re.compile(r'<h2 id="([^"]+)">([^<]+)')
_UNSEARCHED = re.compile(r"<section data-search-exclude>.*?</section>", re.DOTALL)


class BuildStopped(Abort):
    """Carries a failure through MkDocs with its exit status. `mkdocs serve` prints it and keeps serving."""

    def __init__(self, error: VeritemError) -> None:
        super().__init__(str(error))
        self.error = error
        self.exit_code = self.code = error.exit_status  # type: ignore[misc]

    def show(self, *_: object, **__: object) -> None:
        print(self.error, file=sys.stderr)


class VeritemConfig(base.Config):  # type: ignore[no-untyped-call]
    # generator/contest/settings.py judges these, for the commands too.
    format_version = config_options.Optional(config_options.Type(object))
    items_dir = config_options.Optional(config_options.Type(object))
    phase = config_options.Optional(config_options.Type(object))
    paper = config_options.Optional(config_options.Type(object))
    languages = config_options.Optional(config_options.Type(object))
    proofs = config_options.Optional(config_options.Type(object))
    grades = config_options.Optional(config_options.Type(object))


class VeritemPlugin(BasePlugin[VeritemConfig]):  # type: ignore[no-untyped-call]
    site: SiteContent
    checking_seconds: float  # by the clock, unlike the bank's sums over items
    _content: dict[str, layout.Content | str]  # a `str` is Markdown or an asset, as its path says
    _written: list[str]  # where the generated files lie in the site
    _unlinked: set[str]
    _whole: str | None  # the page that search is reading

    _command = "build"
    _preview: Preview | None = None  # once `mkdocs serve` follows edits

    def project(self, config: MkDocsConfig) -> Project:
        """Reads the project's settings again, strictly. `veritem build --phase` overrides the phase."""
        file = _shortened(Path(config.config_file_path))
        with _stopping_the_build():
            return project_from(file.parent, plugin_options(file) | {"phase": self.config.phase})

    def require_replaceable(self, site: Path, config: MkDocsConfig) -> None:
        """Refuses a folder whose contents a build must not replace. Every way to build calls it."""
        project = self.project(config)
        folders = {
            "the docs": Path(config.docs_dir),
            "the items": project.items,
            "the contest's files": project.contest,
        }
        sources = {name: folder.resolve() for name, folder in folders.items()}
        is_own = site == own_site(Path(config.config_file_path))
        swap.require_replaceable(site, project.root.resolve(), sources, is_own)
        if earlier := read_stored(site / MANIFEST, SiteManifest):
            require_known(project, earlier.commitments, str(site), "delete that folder")

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._command = command

    def on_config(self, config: MkDocsConfig) -> None:
        config.site_name = escape(unescape(config.site_name))  # the theme writes it as it is
        config.theme.dirs.insert(1 if config.theme.custom_dir else 0, str(layout.THEME))
        config.extra_css[:0] = ["assets/veritem.css", "assets/repeat.css"]
        config.extra_javascript[:0] = ["assets/veritem.js", "assets/repeat.js"]

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        # All that can fail is done here, before MkDocs empties the site's folder.
        site = Path(config.site_dir).resolve()
        drafts = self._preview is not None and self._preview.begin_a_build()
        with _stopping_the_build(), keeping_workers():
            if self._command == "gh-deploy":
                _require_nothing_private(self.project(config))
            self.require_replaceable(site, config)
            prize_pages, prize_warnings = hutter_pages(_shortened(Path(config.docs_dir)))
            self._content = {**_pages_linked_to(config), **prize_pages}
            started = time.perf_counter()
            self.site = site_content(self.project(config), drafts)
            self.checking_seconds = time.perf_counter() - started
            self._content |= self.site.pages()
            for path in (*self._content, MANIFEST):
                if (written := Path(config.docs_dir, path)).exists():
                    raise BadInput(f"{written}: Veritem makes a file of this name itself; rename yours")
            self.require_replaceable(site, config)
        for warning in (*prize_warnings, *self.site.warnings):
            print(warning, file=sys.stderr)
        # `--dirty` would keep the pages of an earlier phase, and their titles in every other page's menu.
        clean_directory(config.site_dir)
        swap.mark_unfinished(site)

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        # A result folder holds an entrant's files and output, which must not be served or rendered.
        for raw in [file for file in files if hutter_paths.is_in_results(file.src_uri)]:
            files.remove(raw)
        for file in [file for file in files if any(map(is_litter, file.src_uri.split("/")))]:
            if file.inclusion is not InclusionLevel.EXCLUDED:
                print(f"note: {file.src_uri} is an editor's or a system's litter; left out", file=sys.stderr)
            files.remove(file)
        with _stopping_the_build():
            require_public(
                [Path(file.abs_src_path) for file in files if file.abs_src_path], self.project(config)
            )
        self._written, self._unlinked = list(layout.theme_scripts()), set()
        listed = self.site.items if len(self.site.items) <= _MOST_ITEMS_IN_THE_MENU else ()
        for path, content in self._content.items():
            kind = Download if isinstance(content, bytes) else File
            source = "" if isinstance(content, layout.HtmlPage) else content
            file = kind.generated(config, path, content=source, inclusion=_inclusion(path, bool(listed)))
            files.append(file)
            self._written.append(file.dest_uri)
        items: list[object] = [
            {escape(item.title): [paths.item_page(item), {"Audit": paths.audit_page(item)}]}
            for item in listed
        ]
        if self.site.practice:
            items[:0] = [{"Mock paper": paths.MOCK}, {"Your progress": paths.PROGRESS}]
        rounds = [
            {f"Revealed: {name}": paths.round_folder(name) + paths.INDEX}
            for name in (shown.round.name for shown in reversed(self.site.rounds))
        ]
        config.nav = _with_section(config.nav, "Items", paths.ITEM_INDEX, items)
        if paths.INDEX not in self._content and isinstance(config.nav, list):
            config.nav = [e for e in config.nav if e not in (paths.INDEX, {"Contest": paths.INDEX})]
        if rounds:
            config.nav = _with_section(config.nav, "Contest", paths.INDEX, rounds)

    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        # MkDocs stamps the sitemap's archive with this date, and two builds must be the same bytes.
        page.update_date = "1970-01-01"
        content = self._content.get(page.file.src_uri)
        if not isinstance(content, layout.HtmlPage):
            return html
        page.meta = {
            "title": escape(content.title),  # the theme prints titles as HTML
            "search": {"exclude": not content.searchable},
            # Code and tables need the room; the phone's menu still has both.
            "hide": ["toc", "navigation"] if content.is_wide else ["toc"],
        }
        sections = _SECTION.findall(content.html)
        page.toc = TableOfContents([AnchorLink(title, anchor, 2) for anchor, title in sections])
        page.present_anchor_ids = {anchor for anchor, _ in sections}
        return with_links(content.html, page.file, lambda path: self._linked(path, files))

    @event_priority(50)
    def _before_search(self, context: TemplateContext, /, *, page: Page, **_: object) -> None:
        """Search reads even the sections that it leaves out, which are most of an item's pages."""
        self._whole = page.content
        if page.content and isinstance(self._content.get(page.file.src_uri), layout.HtmlPage):
            page.content = _UNSEARCHED.sub("", page.content)

    @event_priority(-50)
    def _after_search(self, context: TemplateContext, /, *, page: Page, **_: object) -> None:
        page.content = self._whole

    on_page_context = CombinedEvent(_before_search, _after_search)

    def _linked(self, path: str, files: Files) -> File | None:
        target = files.get_file_from_path(path)
        if target is None or target.inclusion is InclusionLevel.EXCLUDED:
            self._unlinked.add(path)
            return None
        return target

    @event_priority(-100)  # after any plugin that rewrites the files
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        written = {path: Path(config.site_dir, path) for path in sorted(self._written)}
        manifest = SiteManifest(
            tool_version=__version__,
            phase=self.site.phase,
            commitment=self.site.contest.commitment if self.site.contest else None,
            items=tuple(item.name for item in self.site.items),
            directory_urls=config.use_directory_urls,
            unlinked=tuple(sorted(self._unlinked)),
            rounds={
                shown.round.name: KeptRound(
                    commitment=shown.round.commitment,
                    tag=shown.round.opening.paper.tag,
                    items=tuple(item.name for item in shown.items),
                )
                for shown in self.site.rounds
            },
            files={path: digest(file.read_bytes()) for path, file in written.items() if file.exists()},
        )
        write_stored(Path(config.site_dir, MANIFEST), manifest)
        site = Path(config.site_dir).resolve()
        swap.mark_finished(site)
        if site == own_site(Path(config.config_file_path)):
            self.site.note_published()
        if self._preview and self.site.bank.has_drafts:
            self._preview.finish_behind(self.site.project)

    def on_serve(self, server: "LiveReloadServer", /, *, config: MkDocsConfig, builder: object) -> None:
        self._preview = Preview()
        for folder in (self.project(config).items, self._preview.watched):
            server.watch(str(folder))

    def on_shutdown(self) -> None:
        if self._preview:
            self._preview.close()
            self._preview = None


def _pages_linked_to(config: MkDocsConfig) -> dict[str, layout.Content | str]:
    """The pages that a site has only if something leads to them, since their feature may not be in use."""
    written = b"".join(page.read_bytes() for page in Path(config.docs_dir).rglob("*.md") if page.is_file())
    has_rails = RAILS_PAGE in str(config.nav) or RAILS_PAGE.encode() in written
    return {
        **({RAILS_PAGE: rails_page()} if has_rails else {}),
        **(waiting_pages() if paths.INDEX.encode() in written else {}),
    }


def _require_nothing_private(project: Project) -> None:
    if commitments_in(project.contest) or any(item.is_contest for item in load_bank(project.items)):
        raise BadInput(
            "This project has contest items or a paper, and `mkdocs gh-deploy` cannot check that it gives none "
            "of them away. Nothing was pushed. Use `veritem deploy REMOTE`."
        )


def _inclusion(path: str, items_are_listed: bool) -> InclusionLevel:
    """Whether a page belongs in the menu. Those that come and go are linked from their section's front page."""
    in_section = path.startswith(("contest/", "rounds/")) or bool(
        re.fullmatch("items/.+/practice/index.md", path)
    )
    in_section |= hutter_paths.is_in_results(path)
    in_section |= path.startswith("items/") and not items_are_listed
    is_front_page = path.endswith(paths.INDEX) or path in (hutter_paths.RESULTS, paths.ITEM_INDEX)
    return InclusionLevel.NOT_IN_NAV if in_section and not is_front_page else InclusionLevel.INCLUDED


def _shortened(path: Path) -> Path:
    """Makes the path relative where it can be, which keeps messages short."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


@contextmanager
def _stopping_the_build() -> Iterator[None]:
    try:
        yield
    except VeritemError as error:
        raise BuildStopped(error) from None
    except ModuleNotFoundError as error:
        raise BuildStopped(as_missing_extra(error)) from None


def _with_section(entry: object, title: str, index: str, pages: Sequence[object]) -> object:
    """The navigation, with a section of these pages in the place of their index."""
    if isinstance(entry, list):
        return [
            _with_section({title: part} if part == index else part, title, index, pages) for part in entry
        ]
    if isinstance(entry, dict):
        return {name: _with_section(part, title, index, pages) for name, part in entry.items()}
    return [index, *pages] if entry == index else entry
