"""Lists the files of a source folder, and never follows a link out of it."""

import errno
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from generator.contest.packets.names import clutter_along
from generator.errors import BadInput, CheckFailed

MAX_ENTRIES = 200_000  # links to folders can multiply a small tree without end
_MAX_DEPTH = 100


@dataclass(frozen=True)
class Entry:
    """A file or a folder, by the way that it was reached."""

    root: Path  # as the operator gave it
    steps: tuple[str, ...]
    real: Path
    real_steps: tuple[str, ...]  # from the root too; unlike `steps` behind a link

    def __str__(self) -> str:
        return str(self.root.joinpath(*self.steps))


def top_of(root: Path) -> Entry:
    if not root.is_dir():
        raise BadInput(f"{root}: is not a folder")
    return Entry(root, (), root.resolve(), ())


def names_in(folder: Entry) -> list[str]:
    try:
        return sorted(path.name for path in folder.real.iterdir())
    except OSError as error:
        raise BadInput(f"{folder}: cannot be read: {error.strerror}") from None


def child_of(folder: Entry, name: str) -> Entry:
    path = folder.real / name
    entry = Entry(folder.root, (*folder.steps, name), path, (*folder.real_steps, name))
    if not path.is_symlink():
        return entry
    real, root = Path(os.path.realpath(path)), folder.root.resolve()
    if not real.is_relative_to(root):
        raise CheckFailed(f"{entry}: is a link that leaves {folder.root}; put a copy there, or remove it")
    try:
        path.stat()
    except OSError as error:
        fault = "in a loop" if error.errno == errno.ELOOP else "to nothing"
        raise BadInput(f"{entry}: is a link {fault}; remove it") from None
    return Entry(folder.root, entry.steps, real, real.relative_to(root).parts)


def require_utf8_name(name: str, place: Entry | Path) -> None:
    if any("\ud800" <= character <= "\udfff" for character in name):
        raise BadInput(f"{place}: its name is not UTF-8; rename it")


def files_under(
    top: Entry, admits: Callable[[Entry], bool], report: Callable[[str], None]
) -> Iterator[Entry]:
    """For a part that goes into the packet, where anything odd is an error."""
    waiting: list[tuple[Entry, tuple[Path, ...]]] = [(top, ())]
    for _ in range(MAX_ENTRIES):
        if not waiting:
            return
        entry, above = waiting.pop()
        if not admits(entry):
            continue
        require_utf8_name(entry.steps[-1], entry)
        if entry.real.is_file():
            if not os.access(entry.real, os.R_OK):
                raise BadInput(f"{entry}: cannot be read: Permission denied")
            yield entry
        elif not entry.real.is_dir():
            raise BadInput(f"{entry}: is a pipe, a socket or a device, not a file; remove it")
        elif not entry.real_steps or any(folder.is_relative_to(entry.real) for folder in above):
            raise BadInput(f"{entry}: is a link in a loop; remove it")
        elif len(above) > _MAX_DEPTH:
            raise BadInput(f"{top}: has folders more than {_MAX_DEPTH} deep")
        else:
            for name in reversed(names_in(entry)):
                if reason := clutter_along([name]):
                    report(f"left out: {Path(str(entry), name)}: {reason}")
                else:
                    waiting.append((child_of(entry, name), (*above, entry.real)))
    raise BadInput(f"{top}: holds more than {MAX_ENTRIES:,} files and folders")


def plain_files_under(top: Entry) -> Iterator[Entry]:
    """For what is withheld, where an odd file or a stray link does no harm and is passed over."""
    waiting, visited = [top], {top.root.resolve()}
    while waiting:
        entry = waiting.pop()
        if entry.real.is_file():
            yield entry
        elif entry.real.is_dir() and entry.real not in visited:
            visited.add(entry.real)
            for name in reversed(names_in(entry)):
                try:
                    waiting += [] if clutter_along([name]) else [child_of(entry, name)]
                except (BadInput, CheckFailed):
                    continue
