"""Replaces a site's folder whole or not at all, and never a folder that is someone's own."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from generator.errors import BadInput
from generator.folders import scratch_near, swap_in

# Hidden, so that it outlives a `mkdocs build` that fails after emptying the folder.
SITE_MARKER = ".veritem-site"
SITE_MARKER_TEXT = "Veritem built this folder, and the next build replaces it.\n"


def require_replaceable(site: Path, project: Path, sources: Mapping[str, Path]) -> None:
    """All paths are resolved. `sources` names the folders that the site is made from."""
    choose = "choose another folder for the site"
    for name, folder in {"the project": project, **sources}.items():
        if folder.is_relative_to(site):
            raise BadInput(f"{site}: holds {name}, which the site would replace; {choose}")
    for name, folder in sources.items():
        if site.is_relative_to(folder):
            raise BadInput(f"{site}: lies among {name}; {choose}")
    for path in (site, *site.parents):
        if path.exists() and not path.is_dir():
            raise BadInput(f"{path}: is a file, not a folder; {choose}")
    if site.exists() and any(site.iterdir()) and not (site / SITE_MARKER).is_file():
        raise BadInput(
            f"{site}: is not empty and is not a site that Veritem built, so it was left as it is; "
            f"empty it, or {choose}"
        )


@contextmanager
def replacing(site: Path) -> Iterator[Path]:
    """Yields an empty folder, which takes the place of `site` if the block ends well."""
    with scratch_near(site, ".site-") as scratch:
        draft = scratch / "draft"
        draft.mkdir()
        yield draft
        _copy_hidden(site, draft)
        swap_in(draft, site, scratch / "previous")


def _copy_hidden(site: Path, draft: Path) -> None:
    """Like MkDocs, keep hidden entries: a `.git` or `.nojekyll` is how the site gets published."""
    for entry in site.glob(".*"):
        copy = draft / entry.name
        if copy.exists():
            continue
        if entry.is_dir() and not entry.is_symlink():
            shutil.copytree(entry, copy, symlinks=True)
        else:
            shutil.copy2(entry, copy, follow_symlinks=False)
