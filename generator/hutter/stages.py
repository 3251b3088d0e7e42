"""What each stage of judging does. A stage returns its record, or raises for a fault of the host."""

import datetime
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from generator.errors import BadInput, CouldNotCheck
from generator.files import sha256_of
from generator.hutter import executables, runs
from generator.hutter.download import download
from generator.hutter.evidence import Evidence, FileFact, Stage, Status, kept_file, read_evidence
from generator.hutter.geekbench import measure_score
from generator.hutter.libraries import INSTALL_SCRIPT, Images, images_from
from generator.hutter.lint import lint, submitted_files
from generator.hutter.manifest import MANIFEST_FILE, shown
from generator.hutter.package import unpack
from generator.hutter.rules import StageName
from generator.hutter.status import StatusBoard, usage_line
from generator.hutter.verdict import rebuilt_is_identical
from generator.sandbox.jobs import Job, Sample
from generator.sandbox.run import Finished, Sandbox

MAX_PROGRAM_BYTES = 10**9  # and so much may an archive be larger than the corpus
_MOST_LISTED = 20
_UPX = "/.veritem-upx"


def record(status: Status, reason: str = "", **rest: Any) -> Stage:  # noqa: ANN401
    now = datetime.datetime.now(datetime.UTC).replace(microsecond=0)
    return Stage(status=status, reason=reason, finished=now, **rest)


@dataclass
class Stages:
    results: Path
    work: Path
    entry: Path
    corpus: Path
    allow_download: bool
    sandbox: Sandbox
    board: StatusBoard
    run_name: str
    _images: Images | None = None

    @property
    def evidence(self) -> Evidence:
        return read_evidence(self.results)

    def _keep(self, stage: StageName, sources: Mapping[str, Path]) -> dict[str, FileFact]:
        facts = {}
        for role, source in sources.items():
            copy = kept_file(self.results, stage, role)
            copy.parent.mkdir(parents=True, exist_ok=True)
            facts[role] = FileFact.of(shutil.copyfile(source, copy))
        return facts

    def _kept(self, stage: StageName, role: str) -> Path:
        return kept_file(self.results, stage, role)

    def submission_package(self) -> Stage:
        """It judges a copy, so the entry's folder cannot change under a run of days."""
        evidence, copy = self.evidence, self.work / "entry"
        manifest, names = evidence.manifest, submitted_files(evidence.manifest)
        shutil.rmtree(copy, ignore_errors=True)
        copy.mkdir(mode=0o700)
        for name, fact in evidence.plan.entry_files.items():
            if FileFact.of(shutil.copyfile(self.entry / name, copy / name)) != fact:
                raise BadInput(f"{self.entry / name}: changed after the run began")
        complete = all(name in evidence.plan.entry_files for name in (MANIFEST_FILE, *names.values()))
        if manifest.archive_address and not (copy / manifest.archive).exists() and self.allow_download:
            download(
                manifest.archive_address,
                copy / manifest.archive,
                evidence.plan.corpus.size + MAX_PROGRAM_BYTES,
            )
            complete = all((copy / name).exists() for name in names.values())
        linted = lint(copy if complete else self.entry, evidence.rules)  # the original shows what is wrong
        if linted.problems:
            return package_failure(linted.problems)
        sources = {role: copy / name for role, name in names.items()}
        for role in ("compressor_arguments", "decompressor_arguments"):
            if name := getattr(manifest, role):
                sources[role] = self.work / role
                sources[role].write_bytes(linted.arguments[name])
        return record("PASS", files=self._keep(StageName.SUBMISSION_PACKAGE, sources))

    def geekbench(self) -> Stage:
        evidence = self.evidence
        settings = evidence.plan.settings
        if settings.geekbench_score:
            return record("PASS", facts={"score": str(settings.geekbench_score), "source": "given"})
        if settings.time_limit_seconds:
            return record("SKIPPED", "the time limit was given")
        score, printed = measure_score(evidence.rules.limits.geekbench_version)
        (self.results / StageName.GEEKBENCH / "output.txt").write_text(printed, encoding="utf-8")
        return record("PASS", facts={"score": str(score), "source": "measured"})

    def install(self) -> Stage | None:
        """Comes before the first run, which may need its libraries. Its failure is the build's."""
        evidence, source = self.evidence, self.work / "source"
        shutil.rmtree(source, ignore_errors=True)
        unpack(
            self._kept(StageName.SUBMISSION_PACKAGE, "source_package"),
            evidence.manifest.source_package,
            source,
        )
        script = source / "install.sh"
        job = Job(
            self._base(), _script_command(script, INSTALL_SCRIPT), runs.build_limits(evidence), user=0,
            read_only={INSTALL_SCRIPT: script}, installing=True,
        )  # fmt: skip
        with self.sandbox.run(job, self._shower("install.sh", job)) as finished:
            if failure := self._failure(
                StageName.COMPRESSOR_BUILD, "install.sh", job, finished, "install.txt"
            ):
                return failure
            self._images = images_from(
                finished.container, self.sandbox.client, self._base(), self.run_name, self.work
            )
        return None

    def _base(self) -> str:
        return self.evidence.stages[StageName.COMMON_IMAGE].facts["image_id"]

    @property
    def images(self) -> Images:
        assert self._images, "install comes first"
        return self._images

    def _shower(self, label: str, job: Job) -> Any:  # noqa: ANN401
        return lambda sample: self.board.sample(label, sample, job.limits)

    def _failure(
        self, stage: StageName, name: str, job: Job, finished: Finished, log: str = "output.txt"
    ) -> Stage | None:
        """Also keeps what the program printed, and shows what it used."""
        usage = finished.usage
        (self.results / stage).mkdir(exist_ok=True)
        (self.results / stage / log).write_bytes(finished.output)
        peaks = Sample(usage.seconds, usage.peak_memory, usage.peak_disk)
        self.board.say(usage_line(f"  {name}", peaks, job.limits), ended=name if job.installing else stage)
        if not (failure := runs.failure_of(name, usage, job.limits)):
            return None
        status, reason = failure
        strict = " (the strict policy refuses every further exec)" if job.one_exec else ""
        return record(
            status, f"{reason}{strict}; see {stage}/{log}", run=runs.recorded(usage, finished.samples)
        )

    def _made(
        self, stage: StageName, name: str, wanted: Mapping[str, str], finished: Finished, most: int
    ) -> Stage:
        """Keeps the files that a run was to write: `wanted` has their names by role."""
        run = runs.recorded(finished.usage, finished.samples)
        for file in wanted.values():
            if file not in finished.files:
                return record("FAIL_OUTPUT", f"{name} wrote no regular file `{file}`", run=run)
            if finished.files[file].stat().st_size > most:
                return record("FAIL_OUTPUT", f"{name} wrote a `{file}` of more than {most:,} bytes", run=run)
        return record(
            "PASS", run=run, files=self._keep(stage, {role: finished.files[f] for role, f in wanted.items()})
        )

    def compressor_build(self) -> Stage:
        evidence, stage, source = self.evidence, StageName.COMPRESSOR_BUILD, self.work / "source"
        manifest = evidence.manifest
        wanted = {"compressor": manifest.compressor} | (
            {"decompressor": manifest.decompressor} if manifest.is_separate else {}
        )
        job = Job(
            self.images.build, _script_command(source / "build.sh", "/entry/build.sh"), runs.build_limits(evidence),
            evidence.rules.container.uid, outputs=list(wanted.values()), read_only={"/entry": source},
        )  # fmt: skip
        with self.sandbox.run(job, self._shower(stage, job)) as finished:
            made = self._failure(stage, "build.sh", job, finished)
            made = made or self._made(stage, "build.sh", wanted, finished, MAX_PROGRAM_BYTES)
        return made.model_copy(update={"notes": _library_notes(self.images.libraries, self.results / stage)})

    def _validation(self, stage: StageName, path: Path, name: str, declared: str) -> Stage:
        evidence = self.evidence
        if problem := executables.format_problem(path, declared, evidence.manifest.execution_platform):
            return record("FAIL", f"{name} {problem}")
        passed = record(
            "PASS", facts={"format": declared}, notes=tuple(executables.notes_on(path, name, declared))
        )
        if declared == "executable":
            return passed
        # The original bytes are scored and run; UPX gets a scratch copy, and none of the entrant's libraries.
        packed, tool = self.work / f"{stage}.upx", self.work / "upx"
        executables.copy_packed_part(path, packed)
        mounts = {}
        if on_host := shutil.which("upx") or shutil.which("upx-ucl"):
            mounts[_UPX] = tool if tool.exists() else Path(shutil.copy(on_host, tool))
        script = f"upx=$(command -v upx || echo {_UPX}); $upx --version >/dev/null || exit 99; $upx -t packed || exit 1"
        job = Job(
            self._base(), ["/bin/sh", "-c", script], runs.build_limits(evidence), evidence.rules.container.uid,
            inputs={"packed": packed}, read_only=mounts,
        )  # fmt: skip
        with self.sandbox.run(job) as finished:
            packed.unlink()
            if finished.usage.exit_status == 99 or finished.usage.exec_error:
                raise CouldNotCheck(
                    f"{name} is packed with UPX, and no `upx` that runs in the image was found, in it or on the "
                    "PATH. Put the static build from https://upx.github.io on the PATH."
                )
            failure = self._failure(stage, f"UPX's test of {name}", job, finished)
        return record("FAIL", failure.reason) if failure else passed

    def submitted_validation(self) -> Stage:
        manifest, package = self.evidence.manifest, StageName.SUBMISSION_PACKAGE
        role = "decompressor" if manifest.is_separate else "archive"
        name, declared = getattr(manifest, role), getattr(manifest, f"{role}_format")
        return self._validation(StageName.SUBMITTED_VALIDATION, self._kept(package, role), name, declared)

    def compressor_validation(self) -> Stage:
        manifest, path = self.evidence.manifest, self._kept(StageName.COMPRESSOR_BUILD, "compressor")
        return self._validation(
            StageName.COMPRESSOR_VALIDATION, path, manifest.compressor, manifest.compressor_format
        )

    def decompressor_validation(self) -> Stage:
        manifest, path = self.evidence.manifest, self._kept(StageName.COMPRESSOR_BUILD, "decompressor")
        if not manifest.is_separate:
            return record("SKIPPED", "the archive is its own decompressor")
        return self._validation(
            StageName.DECOMPRESSOR_VALIDATION, path, manifest.decompressor, manifest.decompressor_format
        )

    def generated_validation(self) -> Stage:
        evidence = self.evidence
        manifest, path = evidence.manifest, self._kept(StageName.COMPRESSION, "archive")
        if manifest.is_separate or rebuilt_is_identical(evidence):
            return record(
                "SKIPPED", "the archive is data" if manifest.is_separate else "it is the submitted archive"
            )
        return self._validation(
            StageName.GENERATED_VALIDATION, path, manifest.archive, manifest.archive_format
        )

    def _timed_job(self, program: str, role: str | None, inputs: Mapping[str, Path], output: str) -> Job:
        evidence = self.evidence
        arguments = self._kept(StageName.SUBMISSION_PACKAGE, role).read_text().splitlines() if role else []
        strict = evidence.plan.settings.runtime_exec_policy == "strict"
        command, limits = [f"./{program}", *arguments], runs.run_limits(evidence)
        return Job(
            self.images.runtime,
            command,
            limits,
            evidence.rules.container.uid,
            inputs,
            [output],
            one_exec=strict,
        )

    def _prepare(self, staged: Sequence[Path], facts: dict[str, str]) -> None:
        evidence = self.evidence
        known = {
            evidence.plan.corpus.sha256,
            *(f.sha256 for s in evidence.stages.values() for f in s.files.values()),
        }
        if changed := [path.name for path in staged if sha256_of(path) not in known]:
            raise BadInput(
                f"The input `{changed[0]}` changed after the run began. Restore it, and use --resume."
            )
        if evidence.plan.settings.cold_cache:
            facts["dropped_from_cache"] = runs.drop_cache(staged)

    def compression(self) -> Stage:
        evidence, stage = self.evidence, StageName.COMPRESSION
        manifest, facts = evidence.manifest, dict[str, str]()
        program = manifest.compressor
        inputs = {
            program: self._kept(StageName.COMPRESSOR_BUILD, "compressor"),
            evidence.rules.corpus.name: self.corpus,
        }
        job = self._timed_job(program, "compressor_arguments", inputs, manifest.archive)
        with self.sandbox.run(
            job, self._shower(stage, job), lambda staged: self._prepare(staged, facts)
        ) as finished:
            most = evidence.plan.corpus.size + MAX_PROGRAM_BYTES
            made = self._failure(stage, program, job, finished)
            made = made or self._made(stage, program, {"archive": manifest.archive}, finished, most)
        return made.model_copy(update={"facts": facts, "notes": _program_notes(finished)})

    def submitted_decompression(self) -> Stage:
        package = StageName.SUBMISSION_PACKAGE
        return self._decompression(StageName.SUBMITTED_DECOMPRESSION, package, package)

    def generated_decompression(self) -> Stage:
        if rebuilt_is_identical(self.evidence):
            return record("SKIPPED", "what was rebuilt is what was submitted")
        return self._decompression(
            StageName.GENERATED_DECOMPRESSION, StageName.COMPRESSION, StageName.COMPRESSOR_BUILD
        )

    def _decompression(self, stage: StageName, archive_from: StageName, program_from: StageName) -> Stage:
        evidence = self.evidence
        manifest, facts = evidence.manifest, dict[str, str]()
        program, role = manifest.archive, None
        inputs = {manifest.archive: self._kept(archive_from, "archive")}
        if manifest.is_separate:
            program, role = manifest.decompressor, "decompressor_arguments"
            inputs[program] = self._kept(program_from, "decompressor")
        job = self._timed_job(program, role, inputs, manifest.decompressed_output)
        with self.sandbox.run(
            job, self._shower(stage, job), lambda staged: self._prepare(staged, facts)
        ) as finished:
            made = self._failure(stage, program, job, finished)
            made = made or _compared(program, manifest.decompressed_output, finished, evidence.plan.corpus)
        return made.model_copy(update={"facts": facts, "notes": _program_notes(finished)})


def package_failure(problems: Sequence[str]) -> Stage:
    more = [f"and {len(problems) - _MOST_LISTED} more, which `veritem hutter lint` lists"] * (
        len(problems) > _MOST_LISTED
    )
    return record("FAIL", " | ".join([*problems[:_MOST_LISTED], *more]))


def _script_command(script: Path, path_inside: str) -> list[str]:
    with script.open("rb") as file:
        return [path_inside] if file.read(2) == b"#!" else ["/bin/sh", path_inside]


def _compared(program: str, name: str, finished: Finished, corpus: FileFact) -> Stage:
    run, path = runs.recorded(finished.usage, finished.samples), finished.files.get(name)
    if path is None:
        return record("FAIL_OUTPUT", f"{program} wrote no regular file `{name}`", run=run)
    if (size := path.stat().st_size) != corpus.size:  # first, since a sparse file can be of any length
        return record(
            "FAIL_MISMATCH", f"`{name}` has {size:,} bytes, and the corpus {corpus.size:,}", run=run
        )
    if (output := FileFact.of(path)) != corpus:
        return record(
            "FAIL_MISMATCH", f"`{name}` has the corpus's size, but other bytes", run=run, output=output
        )
    return record("PASS", run=run, output=output)


def _program_notes(finished: Finished) -> tuple[str, ...]:
    own = ("/work/", "/tmp/")
    others = [
        name
        for name in finished.usage.programs
        if not name.startswith(own) and not name.endswith(("/sh", "/dash"))
    ]
    return tuple(
        f"A run used {shown(name)}, which is part of the system and is not counted in S." for name in others
    )


def _library_notes(libraries: Mapping[str, int], folder: Path) -> tuple[str, ...]:
    if not libraries:
        return ()
    listing = "".join(f"{size:>12,}  {shown(path)}\n" for path, size in libraries.items())
    (folder / "libraries.txt").write_text(listing, encoding="utf-8")
    total = sum(libraries.values())
    return (
        f"install.sh gave the runs {total:,} bytes of libraries that are not in S; see {folder.name}/libraries.txt.",
    )
