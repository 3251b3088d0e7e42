"""Checks a result folder from the evidence alone: every hash, every limit, and the arithmetic."""

import re
from collections.abc import Iterator
from pathlib import Path

from generator.errors import BadInput
from generator.files import sha256_of
from generator.hutter.evidence import (
    FILES_FOLDER,
    FINAL_FILE,
    HOST_FILE,
    PLAN_FILE,
    REPORT_FILE,
    SUMS_FILE,
    Evidence,
    FileFact,
    Stage,
    kept_file,
    read_evidence,
)
from generator.hutter.lint import submitted_files
from generator.hutter.manifest import MANIFEST_FILE, shown
from generator.hutter.report import env_text, final_env, final_report
from generator.hutter.rules import StageName
from generator.hutter.verdict import rebuilt_is_identical, time_limit, verdict_of

TIMED_STAGES = (StageName.SUBMITTED_DECOMPRESSION, StageName.COMPRESSION, StageName.GENERATED_DECOMPRESSION)


def _files(folder: Path) -> list[str]:
    found = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    return sorted(
        {path.relative_to(folder).as_posix() for path in found if path.name != ".DS_Store"} - {SUMS_FILE}
    )


def sums_text(folder: Path) -> str:
    """As `sha256sum --check` reads it."""
    return "".join(f"{sha256_of(folder / name)}  {name}\n" for name in _files(folder))


def problems_in(folder: Path, needs_kept_files: bool = True) -> list[str]:
    """Empty if all holds. The kept files are large, and a project need not hold them to publish a result."""
    if not (folder / SUMS_FILE).is_file() and not (folder / FINAL_FILE).is_file():
        unfinished = (folder / PLAN_FILE).is_file()
        advice = "go on with `veritem hutter judge --resume`" if unfinished else "name one `full-...` folder"
        raise BadInput(f"{folder}: holds no finished run; {advice}")
    problems = list(_hash_problems(folder, needs_kept_files))
    if any(not (folder / name).is_file() or (folder / name).is_symlink() for name in _files(folder)):
        return problems
    try:
        evidence = read_evidence(folder)
        problems += _record_problems(folder, evidence)
        problems += _verdict_problems(folder, evidence)
    except (BadInput, KeyError, ValueError) as error:
        problems.append(f"the evidence is incomplete or damaged: {shown(str(error))}")
    return problems


def _hash_problems(folder: Path, needs_kept_files: bool) -> Iterator[str]:
    if not (folder / SUMS_FILE).is_file():
        yield f"{SUMS_FILE} is missing"
        return
    text = (folder / SUMS_FILE).read_text(encoding="utf-8", errors="replace")
    listed = {name: digest for digest, name in re.findall(r"^([0-9a-f]{64})  (.+)$", text, re.MULTILINE)}
    present = _files(folder)
    for name in sorted({*listed, *present}):
        if name not in present:
            if needs_kept_files or name.split("/")[1:2] != [FILES_FOLDER]:
                yield f"{shown(name)} is missing"
        elif name not in listed:
            yield f"{shown(name)} is not part of the evidence"
        elif (
            (folder / name).is_symlink()
            or not (folder / name).is_file()
            or sha256_of(folder / name) != listed[name]
        ):
            yield f"{shown(name)} has changed"


def _record_problems(folder: Path, evidence: Evidence) -> Iterator[str]:
    """What someone who also rewrote SHA256SUMS would still have to get right."""
    sums = (
        (folder / SUMS_FILE).read_text(encoding="utf-8", errors="replace")
        if (folder / SUMS_FILE).exists()
        else ""
    )
    for name, stage in evidence.stages.items():
        for role, fact in stage.files.items():
            path = kept_file(folder, name, role)
            listed = f"{fact.sha256}  {name}/{FILES_FOLDER}/{role}\n" in sums
            if not listed or (path.is_file() and path.stat().st_size != fact.size):
                yield f"{name}: its `{shown(role)}` is not the file that it recorded"
        if name in TIMED_STAGES and stage.status == "PASS":
            yield from (
                f"{name}: it passed, but {problem}" for problem in _run_problems(name, stage, evidence)
            )
    given = evidence.plan.entry_files
    if (folder / MANIFEST_FILE).is_file() and FileFact.of(folder / MANIFEST_FILE) != given.get(MANIFEST_FILE):
        yield f"{MANIFEST_FILE} is not the one that the run started with"
    package = evidence.stages.get(StageName.SUBMISSION_PACKAGE)
    if package and not package.failed:
        for role, file in submitted_files(evidence.manifest).items():
            if package.files[role] != given.get(file, package.files[role]):
                yield f"the {role} that was judged is not the one that the run started with"
    host = evidence.stages.get(StageName.HOST_SECURITY)
    if host and not _holds(folder / HOST_FILE, env_text(host.facts)):
        yield f"{HOST_FILE} is not what the host_security stage recorded"


def _run_problems(name: StageName, stage: Stage, evidence: Evidence) -> Iterator[str]:
    if stage.run is None or not stage.run.usage.succeeded:
        yield "its program did not end well"
        return
    usage, settings = stage.run.usage, evidence.plan.settings
    for what, used, sampled, limit in (
        ("time", usage.seconds, [s.seconds for s in stage.run.samples], time_limit(evidence) or 0),
        ("memory", usage.peak_memory, [s.memory for s in stage.run.samples], settings.memory_limit_bytes),
        ("disk", usage.peak_disk, [s.disk for s in stage.run.samples], settings.disk_limit_bytes),
    ):
        if max([used, *sampled]) > limit:
            yield f"its {what} is past the limit"
    if name is not StageName.COMPRESSION and stage.output != evidence.plan.corpus:
        yield "its output is not the corpus"


def _verdict_problems(folder: Path, evidence: Evidence) -> Iterator[str]:
    verdict = verdict_of(evidence)
    if verdict is None:
        yield "stages are missing, and none of the others failed"
        return
    if verdict.score:
        may_skip = {
            StageName.GEEKBENCH: evidence.plan.settings.time_limit_seconds is not None,
            StageName.DECOMPRESSOR_VALIDATION: not evidence.manifest.is_separate,
            StageName.GENERATED_VALIDATION: evidence.manifest.is_separate or rebuilt_is_identical(evidence),
            StageName.GENERATED_DECOMPRESSION: rebuilt_is_identical(evidence),
        }
        skipped = (name for name, stage in evidence.stages.items() if stage.status == "SKIPPED")
        yield from (f"{name}: it was skipped, and was needed" for name in skipped if not may_skip.get(name))
    stated = _lines(folder / FINAL_FILE)
    expected = final_env(evidence, verdict).splitlines()
    yield from (
        f"{FINAL_FILE} lacks what the evidence gives: {line}" for line in expected if line not in stated
    )
    yield from (
        f"{FINAL_FILE} says what the evidence does not: {shown(line)}"
        for line in stated
        if line not in expected
    )
    if not _holds(folder / REPORT_FILE, final_report(evidence, verdict)):
        yield f"{REPORT_FILE} is not what the evidence gives"


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8", errors="replace").splitlines() if path.is_file() else []


def _holds(path: Path, text: str) -> bool:
    return _lines(path) == text.splitlines()
