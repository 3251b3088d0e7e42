"""Judges a repair. The sandbox gets the code and the domain's points; what they should give stays out here."""

import hashlib
import os
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from emitters.emitter import Emitted, emit
from emitters.languages import LANGUAGES
from generator.contest.live_rules.activity import Verdict
from generator.imp.interpreter import Interpreter
from generator.imp.points import points_of
from generator.imp.values import as_json
from generator.live.runner import USER
from generator.live.verdicts import Judgement
from generator.questions.debug import SolvedDebug
from generator.questions.debug.difference import program_text
from generator.questions.live_rules import LiveRules
from generator.sandbox.jobs import Job, JobLimits
from generator.sandbox.run import Finished, Sandbox
from generator.support.errors import CouldNotCheck
from generator.support.files import sha256_of
from generator.support.parallel import cores
from generator.targets.toolchains import OUTCOMES_FILE, TOOLCHAINS, Batch, Recipe, point_lines

PROCESSES = 128
SPARE_DISK = 256 << 20
MESSAGE_BYTES = 2000
_POINTS = "/points.txt"
_STARVING_LOAD = 3  # for each core; a program has six times its CPU limit in wall time


class Judge:
    """Judges the repairs of one `debug` question, against one reference. Threads can share it."""

    def __init__(self, solved: SolvedDebug, sandbox: Sandbox, folder: Path, image: str) -> None:
        """`folder` is one that Docker can mount from."""
        assert solved.live is not None
        question, programs = solved.question, solved.programs
        self.question, self._rules = question, solved.live
        self._sandbox, self._folder, self._image = sandbox, folder, image
        self._texts = {text.language: text for text in question.programs[0].texts}
        self._program, faulty = programs.spec.program, programs.named(solved.key.findings[0].name)
        runs = [(Interpreter(program), hashlib.sha256()) for program in (self._program, faulty)]
        self._points, self._outcome_bytes = folder / f"points-{question.subject}.txt", 0
        with self._points.open("w") as points:
            for point in points_of(programs.spec.domain):
                points.write(point_lines([point], self._program.entry.signature[0]))
                for interpreter, digest in runs:
                    line = f"{as_json(interpreter.run(point))}\n".encode()
                    digest.update(line)
                    self._outcome_bytes += len(line)
        self._points.chmod(0o644)
        self._of_reference, self._of_shown = (digest.hexdigest() for _, digest in runs)

    def judge(self, language: str, code: str) -> Judgement:
        """Runs a repair in the sandbox. Raises CouldNotCheck for a fault of ours."""
        with self.job(language, code) as job, self._sandbox.run(job) as finished:
            verdict = _verdict(finished, self._rules, self._of_reference)
        said = _compiler_message(finished) if verdict is Verdict.DOES_NOT_COMPILE else ""
        return Judgement(verdict, said, self._image)

    def prove_ready(self, language: str) -> None:
        """Checks that the faulty program runs here as in the interpreter, within half the CPU limit."""
        shown = self._texts[language]
        with self.job(language, shown.code) as job, self._sandbox.run(job) as finished:
            verdict, seconds = _verdict(finished, self._rules, self._of_shown), finished.usage.cpu_seconds
        what = f"The {shown.label} of {self.question.id}, unchanged,"
        if 2 * seconds > self._rules.cpu_seconds:
            raise CouldNotCheck(
                f"{what} takes {seconds:.1f} s of CPU here, over half the limit of {self._rules.cpu_seconds} s. "
                "Use a faster worker, or unseal the paper and raise `paper.live.cpu_seconds`."
            )
        if verdict is not Verdict.PASSED:
            problem = (
                f"{what} does not run here as it should ({verdict}), so this worker would judge wrongly."
            )
            raise CouldNotCheck(f"{problem}\n{_compiler_message(finished)}".strip())

    @contextmanager
    def job(self, language: str, code: str) -> Iterator[Job]:
        entry = emit(self._program, LANGUAGES[language](self._program.width)).entry
        repair = Emitted(program_text(self._texts[language], code), "", (), entry)
        signature = [parameter.type for parameter in self._program.entry.parameters]
        recipe = TOOLCHAINS[language].recipe(Batch([repair], signature, self._program.width))
        limits = _limits(self._rules, self._outcome_bytes)
        script = (
            f"ulimit -t {self._rules.cpu_seconds + 1}; ulimit -f {2 * limits.disk // 512}; "
            "export NO_COLOR=1 DENO_NO_UPDATE_CHECK=1 DENO_DIR=/tmp/deno PYTHONHASHSEED=0; "
            f"{' && '.join(shlex.join(step) for step in _steps(language, recipe))} <{_POINTS}"
        )
        with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
            files = {name: Path(scratch, name) for name in recipe.files}
            for name, path in files.items():
                path.write_text(recipe.files[name], encoding="utf-8")
            command = ["/bin/sh", "-c", script]
            yield Job(self._image, command, limits, USER, files, [OUTCOMES_FILE], {_POINTS: self._points})


def _steps(language: str, recipe: Recipe) -> list[list[str]]:
    if language == "python":  # layout is free, so a repair must not get to read a program out of its own
        source = "program0.py"
        compiling = ["python3", "-E", "-S", "-m", "compileall", "-q", "-b", source]
        return [compiling, ["rm", source], ["python3", *recipe.run[1:]]]
    if language == "typescript":  # its types are not checked: a repair is judged by what it does
        return [["deno", *recipe.run[1:]]]
    return [step for step in (recipe.build, recipe.run) if step]


def _limits(rules: LiveRules, outcome_bytes: int) -> JobLimits:
    # A program can read its limits, so the exact length of the expected outcomes must not be in one.
    memory, disk = rules.memory_mb * 10**6, SPARE_DISK * (1 + round(outcome_bytes / SPARE_DISK))
    return JobLimits(
        seconds=rules.wall_seconds, memory=memory, disk=disk, container_memory=memory + SPARE_DISK,
        cpus=1, processes=PROCESSES, descriptors=1024, disk_poll_seconds=1,
    )  # fmt: skip


def _verdict(finished: Finished, rules: LiveRules, expected: str) -> Verdict:
    usage = finished.usage
    if usage.exec_error:
        raise CouldNotCheck(f"The runner image has no /bin/sh: {os.strerror(usage.exec_error)}")
    if usage.ended_by == "memory":
        return Verdict.MEMORY_LIMIT
    if usage.ended_by == "disk" or usage.output_bytes > rules.output_kb * 1000:
        return Verdict.OUTPUT_LIMIT
    if usage.cpu_seconds > rules.cpu_seconds:
        return Verdict.CPU_LIMIT
    if usage.ended_by == "time":
        if os.getloadavg()[0] > _STARVING_LOAD * cores():
            raise CouldNotCheck("The host is so busy that the program may not have had its CPU time.")
        return Verdict.TIME_LIMIT
    outcomes = finished.files.get(OUTCOMES_FILE)
    if outcomes and usage.succeeded and sha256_of(outcomes) == expected:
        return Verdict.PASSED
    if finished.host_trouble:
        raise CouldNotCheck(finished.host_trouble)
    return Verdict.FAILED if outcomes or usage.succeeded else Verdict.DOES_NOT_COMPILE


def _compiler_message(finished: Finished) -> str:
    """The start of the job's output, for the candidate. Nothing in the sandbox is secret."""
    text = finished.output[:MESSAGE_BYTES].decode(errors="replace").expandtabs(4)
    return "".join(c if c == "\n" or c.isprintable() else "\ufffd" for c in text).strip()
