import codecs
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import click

from emitters import ir
from generator.cli.options import chosen_program, mutant_option, spec_argument
from generator.imp.interpreter import Interpreter
from generator.imp.spec import load_spec
from generator.imp.values import Arguments, as_json, read_arguments
from generator.support.errors import BadInput, CouldNotCheck
from generator.support.files import decode
from generator.targets.runner import build_runner
from generator.targets.toolchains import TOOLCHAINS, point_lines

_BATCH = 100_000
_BATCH_WITH_ARRAYS = 5_000  # so that the longest still fit a toolchain's memory


@click.command("run")
@spec_argument
@click.option(
    "--lang",
    type=click.Choice(list(TOOLCHAINS), case_sensitive=False),
    help="Run the emitted code in place of the reference interpreter.",
)
@mutant_option
def command(spec: Path, lang: str | None, mutant: str | None) -> None:
    """Read one JSON array of arguments a line, and print one outcome a line."""
    program = chosen_program(load_spec(spec), mutant)
    if lang is None:
        interpreter = Interpreter(program)
        for point in _points(program):
            click.echo(as_json(interpreter.run(point)))
        return
    with build_runner(lang, [program]) as runner:
        parameters, result = program.entry.signature
        size = _BATCH if all(kind.is_scalar for kind in (result, *parameters)) else _BATCH_WITH_ARRAYS
        for batch in _batches(_points(program), 1 if sys.stdin.isatty() else size):
            for outcome in runner.outcomes(point_lines(batch, parameters)):
                if outcome.startswith("crash"):
                    raise CouldNotCheck(
                        f"{runner.tool} gave no outcome; emitted code counts no budget. {outcome}"
                    )
                click.echo(outcome)


def _points(program: ir.Program) -> Iterator[Arguments]:
    for number, line in enumerate(_lines(), 1):
        try:
            if line.strip():
                yield read_arguments(line, program)
        except ValueError as error:
            raise BadInput(f"standard input, line {number}: {error}") from None


def _lines() -> Iterator[str]:
    """Reads standard input a line at a time, so that a person can type. PowerShell's UTF-16 is read whole."""
    first = sys.stdin.buffer.readline()
    whole = first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    pieces = [first + sys.stdin.buffer.read()] if whole else chain([first], sys.stdin.buffer if first else [])
    for piece in pieces:
        yield from decode(piece, "standard input").removesuffix("\n").split("\n")


def _batches(points: Iterator[Arguments], size: int) -> Iterator[list[Arguments]]:
    """Groups the points. After a bad line it yields the points before it, and then raises."""
    batch: list[Arguments] = []
    try:
        for point in points:
            batch.append(point)
            if len(batch) == size:
                yield batch
                batch = []
    except BadInput:
        yield batch
        raise
    yield batch
