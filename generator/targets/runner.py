"""Builds a batch of emitted programs in a scratch folder, and runs them on points."""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from emitters import ir
from emitters.emitter import emit
from emitters.languages import LANGUAGES
from generator.errors import CheckFailed, CouldNotCheck
from generator.imp.values import Arguments, Value
from generator.targets.toolchains import TOOLCHAINS, Batch

_MACHINE_FAULTS = ("linker `", "linking with `", "No space left on device")
_OUTPUT_SHOWN = 2000


class Runner:
    def __init__(self, language: str, programs: Sequence[ir.Program], folder: Path) -> None:
        toolchain, first = TOOLCHAINS[language], programs[0]
        self.syntax = LANGUAGES[language](first.width)
        self.tool = toolchain.version()
        self.emitted = [emit(program, self.syntax) for program in programs]
        recipe = toolchain.recipe(Batch(self.emitted, [p.type for p in first.entry.parameters], first.width))
        self._folder, self._command = folder, recipe.run
        for name, text in recipe.files.items():
            (folder / name).write_text(text, encoding="utf-8", newline="\n")
        if recipe.build and (complaint := self._execute(recipe.build, b"", subprocess.DEVNULL)):
            if any(fault in complaint for fault in _MACHINE_FAULTS):
                raise CouldNotCheck(
                    f"Could not check {self.syntax.label}: {self.tool} cannot build here:\n{complaint}"
                )
            raise CheckFailed(f"{self.tool} refuses the emitted {self.syntax.label}:\n{complaint}")

    def outcomes(self, points: Sequence[Arguments]) -> Iterator[str]:
        """Runs now. Gives the first program's outcome at each point, then the second's, and so on."""
        lines = "".join(" ".join(map(_encoded, point)) + "\n" for point in points)
        path = self._folder / "outcomes.txt"
        with path.open("wb") as output:
            if complaint := self._execute(self._command, lines.encode(), output):
                raise CheckFailed(
                    f"The emitted {self.syntax.label} stopped early in {self.tool}:\n{complaint}"
                )
        return _lines_of(path)

    def _execute(self, command: list[str], given: bytes, output: IO[bytes] | int) -> str | None:
        """What the command said, if it failed."""
        quiet = {"DENO_DIR": str(self._folder / "deno"), "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
        done = subprocess.run(
            command,
            cwd=self._folder,
            env=os.environ | quiet,
            input=given,
            stdout=output,
            stderr=subprocess.PIPE,
        )
        said = f"{done.stderr.decode(errors='replace')[:_OUTPUT_SHOWN]}(exit status {done.returncode})"
        if done.returncode < 0:
            raise CouldNotCheck(f"Could not check {self.syntax.label}: a signal ended {self.tool}:\n{said}")
        return said if done.returncode else None


@contextmanager
def built(language: str, programs: Sequence[ir.Program]) -> Iterator[Runner]:
    with tempfile.TemporaryDirectory(prefix="veritem-") as folder:
        yield Runner(language, programs, Path(folder))


def _encoded(value: Value) -> str:
    return " ".join(map(str, (len(value), *value))) if isinstance(value, tuple) else str(int(value))


def _lines_of(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8", errors="replace") as file:
        for line in file:
            yield line[:-1]
