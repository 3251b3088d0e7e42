"""How each language's programs are built and run.

A driver reads one point a line (the flat form of the tuple of its arguments, with spaces between the cells;
see generator/imp/flat.py), and writes each program's outcome at every point to OUTCOMES_FILE, as `as_json` would.
It makes that file as soon as the programs have loaded. What they print is no outcome.
"""

import platform
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from emitters.emitter import Emitted
from emitters.ir import Type
from generator.imp.flat import flatten
from generator.imp.values import Arguments, Value
from generator.support.errors import CouldNotCheck
from generator.support.extras import require_extra

OUTCOMES_FILE = "outcomes.txt"
_OLDEST_RUST = (1, 63)
_LEAVE_OUT = "To do without it, leave it out of `languages` in mkdocs.yml."
_GET_RUST = (
    "Install Rust 1.63 or later: `sudo apt-get install rustc` on Debian and Ubuntu, "
    f"or elsewhere with rustup, from https://rustup.rs\n{_LEAVE_OUT}"
)
_RUST_FLAGS = ("--edition", "2021", "--cap-lints", "allow", "-Ccodegen-units=1", "-Cstrip=debuginfo")
_DENO_FLAGS = ("--quiet", "--config", "deno.json", "--no-lock", "--no-remote")
# Emitted code uses the bare language. Leaving out the types of the web and of Deno halves a check.
_DENO_CONFIG = '{"compilerOptions": {"lib": ["es2020"], "types": []}}'


@dataclass(frozen=True)
class Batch:
    """Programs that take the same arguments. An empty batch tests the toolchain alone."""

    programs: Sequence[Emitted]
    signature: Sequence[Type]
    width: int
    plain: int = 0  # how many of them, at the end, are in the plain style; a type checker leaves those alone
    checks_types: bool = True  # False if `check_types` will be given them later, among many


@dataclass(frozen=True)
class Recipe:
    """Files to write into an empty folder, and commands to run there."""

    files: dict[str, str]
    build: list[str] | None
    run: list[str]


@dataclass(frozen=True)
class Toolchain:
    version: Callable[[], str]  # raises CouldNotCheck, with how to get it, if it is missing
    recipe: Callable[[Batch], Recipe]


def point_lines(points: Iterable[Arguments], signature: Sequence[Type]) -> str:
    @cache
    def cells(value: Value, kind: Type) -> str:
        flat = flatten(value, kind)
        return " ".join(map(str, (len(flat), *flat))) if isinstance(flat, tuple) else str(int(flat))

    return "".join(" ".join(map(cells, point, signature)) + "\n" for point in points)


def _driver(language: str) -> str:
    return (Path(__file__).with_name("drivers") / f"{language}.txt").read_text(encoding="utf-8")


def _shape(kind: Type) -> list[object]:
    return [kind.kind, *map(_shape, kind.parts)]


def _sources(batch: Batch, extension: str) -> dict[str, str]:
    return {f"program{n}.{extension}": program.text for n, program in enumerate(batch.programs)}


def _first_line(command: list[str], advice: str) -> str:
    try:
        # Where the builds run, too: rustup obeys a `rust-toolchain.toml` in or above its working folder.
        with tempfile.TemporaryDirectory(prefix="veritem-") as folder:
            done = subprocess.run(
                command,
                cwd=folder,
                capture_output=True,
                text=True,
                errors="replace",
                stdin=subprocess.DEVNULL,
            )
    except OSError as error:
        raise CouldNotCheck(
            f"Could not check: {command[0]} cannot be run: {error.strerror}. {advice}"
        ) from None
    if done.returncode or not done.stdout.strip():
        raise CouldNotCheck(f"Could not check: {command[0]} does not work: {done.stderr.strip()}\n{advice}")
    return done.stdout.splitlines()[0]


def _python_version() -> str:
    return f"{platform.python_implementation()} {platform.python_version()}"


def _python_recipe(batch: Batch) -> Recipe:
    imports = "".join(f"from program{n} import {p.entry} as entry{n}\n" for n, p in enumerate(batch.programs))
    entries = ", ".join(f"entry{n}" for n in range(len(batch.programs)))
    table = f"{imports}PROGRAMS = [{entries}]\nSIGNATURE = {[*map(_shape, batch.signature)]}\n"
    files = {**_sources(batch, "py"), "programs.py": table, "driver.py": _driver("python")}
    return Recipe(files, None, [sys.executable, "-E", "-S", "-B", "driver.py"])


def deno_program() -> str:
    require_extra("typescript", "Checking TypeScript", _LEAVE_OUT)
    import deno

    try:
        return str(deno.find_deno_bin())
    except FileNotFoundError:
        return shutil.which("deno") or "deno"


@cache
def _deno_version() -> str:
    return " ".join(
        _first_line([deno_program(), "--version"], "Install it with `pip install deno`.").split()[:2]
    )


def _typescript_recipe(batch: Batch) -> Recipe:
    sources = _sources(batch, "ts")
    imports = "".join(
        f'import {{ {p.entry} as entry{n} }} from "./program{n}.ts";\n' for n, p in enumerate(batch.programs)
    )
    table = (
        f"{imports}export const PROGRAMS = [{', '.join(f'entry{n}' for n in range(len(sources)))}];\n"
        f"export const SIGNATURE = {[*map(_shape, batch.signature)]};\n"
        f"export const INTEGER = {'BigInt' if batch.width == 64 else 'Number'};\n"
    )
    files = {**sources, "programs.js": table, "driver.js": _driver("typescript"), "deno.json": _DENO_CONFIG}
    files["nothing.ts"] = ""
    # `deno run` does not check types.
    checked = [*sources][: len(sources) - batch.plain]
    check = [deno_program(), "check", *_DENO_FLAGS, *(checked or ["nothing.ts"])]
    run = [deno_program(), "run", *_DENO_FLAGS, f"--allow-write={OUTCOMES_FILE}", "driver.js"]
    return Recipe(files, check if batch.checks_types else None, run)


def _rustc_version() -> str:
    if not shutil.which("rustc"):
        raise CouldNotCheck(f"Could not check Rust: there is no `rustc` on the PATH. {_GET_RUST}")
    version = " ".join(_first_line(["rustc", "--version"], _GET_RUST).split()[:2])
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < _OLDEST_RUST:
        raise CouldNotCheck(f"Could not check Rust: {version} is too old. {_GET_RUST}")
    return version


def _rust_recipe(batch: Batch) -> Recipe:
    # The compiler works out what to read from each program's own parameters, whichever ints those have.
    readers = {"array": "&point.read::<Vec<_>>()", "str": "&point.read::<String>()"}
    arguments = ", ".join(readers.get(kind.kind, "point.read()") for kind in batch.signature)
    modules = "".join(f"mod program{n};\n" for n in range(len(batch.programs)))
    calls = "".join(
        f'|point| format!("{{:?}}", program{n}::{p.entry}({arguments})),\n'
        for n, p in enumerate(batch.programs)
    )
    table = f"{modules}const PROGRAMS: &[fn(&mut Point) -> String] = &[\n{calls}];\n"
    files = {**_sources(batch, "rs"), "programs.rs": table, "driver.rs": _driver("rust")}
    # A debug build, so that an overflow that the emitter missed is a crash and not a lucky wrap.
    return Recipe(files, ["rustc", *_RUST_FLAGS, "driver.rs"], ["./driver"])


TOOLCHAINS = {
    "python": Toolchain(_python_version, _python_recipe),
    "typescript": Toolchain(_deno_version, _typescript_recipe),
    "rust": Toolchain(_rustc_version, _rust_recipe),
}


def tool_versions(languages: Iterable[str]) -> list[str]:
    return [TOOLCHAINS[language].version() for language in languages]
