"""The two images that follow from `install.sh`.

The build gets all that it installed. The scored programs get only its shared libraries: the script has a
network, and could otherwise leave the corpus, or an uncounted program, for a decompressor to find.
"""

import re
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from docker.models.containers import Container

from generator.errors import CouldNotCheck
from generator.sandbox.container import MOUNT_POINTS
from generator.sandbox.daemon import Client
from generator.sandbox.images import remove_image

INSTALL_SCRIPT = "/install.sh"
_LIBRARY = re.compile(r".+\.so(\.[0-9][\w.]*)?(-[\w-]+)?")  # the last part is for /etc/alternatives
_LOADER_CACHE = "/etc/ld.so.cache"
_MAX_CACHE_BYTES = 1_000_000
_DELETED = 2
_REPOSITORY = "veritem-entry"


@dataclass(frozen=True)
class Images:
    build: str
    runtime: str
    libraries: dict[str, int]  # their sizes, by path


def images_from(installed: Container, client: Client, base: str, run_name: str, scratch: Path) -> Images:
    changes = [c for c in installed.diff() or [] if c["Path"] not in (*MOUNT_POINTS, INSTALL_SCRIPT)]
    if not changes:
        return Images(base, base, {})
    build = installed.commit(_REPOSITORY, f"{run_name}-build")
    paths = [str(change["Path"]) for change in changes if change["Kind"] != _DELETED]
    wanted = sorted(
        path for path in paths if path == _LOADER_CACHE or _LIBRARY.fullmatch(PurePosixPath(path).name)
    )
    with tempfile.TemporaryFile(dir=scratch) as bundle:
        with tarfile.open(fileobj=bundle, mode="w") as archive:
            sizes = {path: _copy_library(installed, path, archive, scratch) for path in wanted}
        libraries = {path: size for path, size in sizes.items() if size is not None}
        if not libraries:
            return Images(str(build.id), base, {})
        bundle.seek(0)
        holder = client.containers.create(base, entrypoint=["/never-started"], labels=installed.labels)
        try:
            if not holder.put_archive("/", bundle):
                raise CouldNotCheck("Docker did not take the installed libraries.")
            return Images(str(build.id), str(holder.commit(_REPOSITORY, f"{run_name}-run").id), libraries)
        finally:
            holder.remove(force=True, v=True)


def _copy_library(installed: Container, path: str, archive: tarfile.TarFile, scratch: Path) -> int | None:
    """Its size, if it is a link, an ELF file or the loader's cache."""
    chunks, _ = installed.get_archive(path)
    with tempfile.TemporaryFile(dir=scratch) as fetched:
        fetched.writelines(chunks)  # bounded by the limit on what install.sh may write
        fetched.seek(0)
        with tarfile.open(fileobj=fetched) as single:
            member = single.next()
            if member is None or not (member.isfile() or member.issym()):
                return None
            content = single.extractfile(member) if member.isfile() else None
            if content:
                is_cache = path == _LOADER_CACHE and member.size <= _MAX_CACHE_BYTES
                if content.read(4) != b"\x7fELF" and not is_cache:
                    return None
                content.seek(0)
            clean = tarfile.TarInfo(path.lstrip("/"))
            clean.type, clean.linkname = (
                (tarfile.REGTYPE, "") if content else (tarfile.SYMTYPE, member.linkname)
            )
            clean.size, clean.mode = member.size, 0o755
            archive.addfile(clean, content)
            return member.size + len(clean.linkname)  # a link can hold data too


def remove_images(client: Client, run_name: str) -> None:
    for kind in ("run", "build"):
        remove_image(client, f"{_REPOSITORY}:{run_name}-{kind}")
