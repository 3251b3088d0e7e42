"""Writes source trees, and runs `veritem packet` on them in this process."""

import json
from pathlib import Path

from click.testing import CliRunner

from generator.cli.main import main

PLAIN = {"brief.md": "Build a clock.\n", "artifacts/clock.py": "print('tick')\n"}
ANN = {"identity_mapping.json": json.dumps({"name": "Ann Lee", "handle": "@annl", "email": "al@example.org"})}


def write(folder, files):
    """A `Path` as the content makes a link."""
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            path.symlink_to(content)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def packet(*arguments):
    return CliRunner().invoke(main, ["packet", *map(str, arguments)], catch_exceptions=False)


def build(folder, files, rail="open", *flags):
    return packet("build", write(folder / "source", files), "--rail", rail, "--out", folder / "out", *flags)


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def snapshot(folder):
    """Everything that a judge's copy could carry."""
    stats = {p.relative_to(folder): p.lstat() for p in (folder, *folder.rglob("*"))}
    return contents(folder), {path: (s.st_mode, s.st_mtime_ns, s.st_uid) for path, s in stats.items()}


def manifest(folder):
    return json.loads((folder / "packet.json").read_text())
