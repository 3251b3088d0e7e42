"""Reads text as people really save it, and writes files so that an interruption loses nothing."""

import codecs
import hashlib
import os
import tempfile
from pathlib import Path

from generator.errors import BadInput, CouldNotCheck

# UTF-32 comes first: its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path, max_bytes: int) -> str:
    """The file's text, without a byte-order mark and with LF line ends."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise BadInput(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > max_bytes:
        raise BadInput(f"{path}: is larger than the limit of {max_bytes:,} bytes")
    return decode(data, str(path))


def decode(data: bytes, name: str) -> str:
    """Tries what a byte-order mark names, or else UTF-8 and then Windows-1252."""
    marked = [encoding for mark, encoding in _MARKS if data.startswith(mark)]
    for encoding in marked[:1] or ["utf-8-sig", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise BadInput(f"{name}: is not text in an encoding that can be recognised; save it as UTF-8")


def write_atomically(path: Path, data: bytes) -> None:
    """Readers see the old file or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as folder:
        draft = Path(folder, path.name)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def user_cache() -> Path:
    """For what is slow to make and safe to lose. Raises OSError if there can be none."""
    try:
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "veritem")
    except RuntimeError:
        raise OSError("this user has no home folder; set XDG_CACHE_HOME") from None
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def sha256_of(path: Path) -> str:
    """In constant memory, whatever the file's size."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def set_aside(folder: Path, previous: Path) -> None:
    """Makes room for the folder that is to replace it."""
    try:
        folder.rename(previous)
    except OSError as error:
        raise CouldNotCheck(
            f"{folder}: cannot be replaced: {error.strerror}; if it is a mount point, use a folder inside it"
        ) from None
