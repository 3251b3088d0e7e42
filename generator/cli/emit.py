from pathlib import Path

import click

from emitters.emitter import emit
from emitters.languages import LANGUAGES
from generator.cli.options import chosen_program, mutant_option, spec_argument


@click.command("emit")
@spec_argument
@click.option("--lang", required=True, type=click.Choice(list(LANGUAGES), case_sensitive=False))
@mutant_option
def command(spec: Path, lang: str, mutant: str | None) -> None:
    """Print a spec's program in one language."""
    program = chosen_program(spec, mutant)
    click.echo(emit(program, LANGUAGES[lang](program.width)).text, nl=False)
