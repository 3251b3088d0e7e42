"""The `veritem` command. Each subcommand is the `command` of a module here, imported only when it is used."""

import importlib
import os
import sys

import click

from generator import __version__
from generator.errors import CouldNotCheck, VeritemError

_COMMANDS = ("init", "mutants", "check", "build", "run", "emit")
_INTERRUPTED = 130
_READER_LEFT = 141  # what a shell reports for SIGPIPE


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"generator.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> None:
        # Click would exit 1 for an interruption or a closed pipe, and 1 means that a check failed.
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except VeritemError as error:
            click.echo(str(error), err=True)
            sys.exit(error.exit_status)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            sys.exit(_INTERRUPTED)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(_READER_LEFT)
        except OSError as error:
            click.echo(f"The machine refused: {error}", err=True)
            sys.exit(CouldNotCheck.exit_status)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="veritem")
def main() -> None:
    """Verifiable assessment items: judging that anyone can re-run.

    Exit status: 0 done, 1 a check failed, 2 bad usage or input, 3 could not check, 130 interrupted.
    """
