"""Builds a batch of emitted programs in a scratch folder, and runs them on points."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from emitters import ir
from emitters.emitter import Emitted, emit
from emitters.hazards import Sites
from emitters.languages import LANGUAGES
from generator.support import children
from generator.support.errors import CheckFailed, CouldNotCheck, VeritemError
from generator.targets.toolchains import OUTCOMES_FILE, TOOLCHAINS, Batch, Recipe

_DISK_FULL = "No space left on device"
_OUTPUT_SHOWN = 2000
Plain = Sequence[tuple[ir.Program, Sites]]  # to be run in the plain style, after the others


class Runner:
    def __init__(self, language: str, batch: Batch, folder: Path) -> None:
        self._toolchain, self._batch = TOOLCHAINS[language], batch
        self.syntax, self.tool = LANGUAGES[language](batch.width), self._toolchain.version()
        exact = len(batch.programs) - batch.plain
        self.emitted, self.plain = batch.programs[:exact], batch.programs[exact:]
        self._folder, self._recipe = folder, self._toolchain.recipe(self._batch)
        with self._needing_the_machine():
            if complaint := self._build(self._recipe, folder):
                raise self._failure(f"{self.tool} refuses the emitted {self.syntax.label}", complaint)

    def outcomes(self, lines: str) -> Iterator[str]:
        """Runs the programs on `point_lines`. Yields the first one's outcome at each point, then the second's."""
        path = self._folder / OUTCOMES_FILE
        with self._needing_the_machine():
            path.write_bytes(b"")  # never the last batch's
            if complaint := self._execute(self._recipe.run, self._folder, lines.encode()):
                raise self._failure(
                    f"The emitted {self.syntax.label} stopped early in {self.tool}", complaint
                )
        return _lines_of(path)

    def _failure(self, problem: str, complaint: str) -> VeritemError:
        """Blames the emitted code if the toolchain can build and run the bare driver, and otherwise the machine."""
        if _DISK_FULL in complaint:
            return self._could_not_check(complaint)
        folder, bare = (
            self._folder / "bare",
            self._toolchain.recipe(replace(self._batch, programs=(), plain=0)),
        )
        folder.mkdir(exist_ok=True)
        if fault := self._build(bare, folder) or self._execute(bare.run, folder):
            return self._could_not_check(fault)
        return CheckFailed(f"{problem}:\n{complaint}")

    def _could_not_check(self, reason: object) -> CouldNotCheck:
        return CouldNotCheck(
            f"Could not check {self.syntax.label}: {self.tool} does not work here:\n{reason}"
        )

    @contextmanager
    def _needing_the_machine(self) -> Iterator[None]:
        """Reports an OSError as "could not check": a scratch folder can be full, or mounted noexec."""
        try:
            yield
        except OSError as error:
            raise self._could_not_check(error) from None

    def _build(self, recipe: Recipe, folder: Path) -> str | None:
        for name, text in recipe.files.items():
            (folder / name).write_text(text, encoding="utf-8", newline="\n")
        return self._execute(recipe.build, folder) if recipe.build else None

    def _execute(self, command: list[str], folder: Path, given: bytes = b"") -> str | None:
        """Runs a command. Returns its error output if it failed, and otherwise None."""
        quiet = {"DENO_DIR": str(folder / "deno"), "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
        if command[0].startswith("./"):  # Windows would look in our own working folder
            command = [str(folder / command[0]), *command[1:]]
        with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stderr:
            stdin.write(given)
            stdin.seek(0)
            with children.started(command, folder, stdin, stderr=stderr, env=os.environ | quiet) as child:
                status = children.wait(child)
            stderr.seek(0)
            said = f"{stderr.read(_OUTPUT_SHOWN).decode(errors='replace')}(exit status {status})"
        if status is None:
            raise CouldNotCheck(
                f"Could not check {self.syntax.label}: {self.tool} went past the limit of "
                f"{children.MAX_CHILD_BYTES:,} bytes of memory"
            )
        if status < 0:
            raise CouldNotCheck(f"Could not check {self.syntax.label}: a signal ended {self.tool}:\n{said}")
        return said if status else None


@contextmanager
def build_runner(
    language: str, programs: Sequence[ir.Program], plain: Plain = (), checks_types: bool = True
) -> Iterator[Runner]:
    first = programs[0] if programs else plain[0][0]
    syntax = LANGUAGES[language](first.width)
    texts = [*(emit(one, syntax) for one in programs), *(emit(one, syntax, sites) for one, sites in plain)]
    batch = Batch(texts, first.entry.signature[0], first.width, len(plain), checks_types)
    with tempfile.TemporaryDirectory(prefix="veritem-") as folder:
        yield Runner(language, batch, Path(folder))


def check_types(texts: Sequence[str]) -> None:
    """Type-checks whole files of TypeScript, which may be of any items. Raises CheckFailed if one is refused."""
    with tempfile.TemporaryDirectory(prefix="veritem-") as folder:
        Runner("typescript", Batch([Emitted(text, "", (), "") for text in texts], (), 32), Path(folder))


def _lines_of(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8", errors="replace") as file:
        yield from map(str.rstrip, file)
