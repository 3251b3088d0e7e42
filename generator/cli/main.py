"""The `veritem` command. Each subcommand is the `command` of a module here, imported only when it is used."""

import atexit
import gc
import importlib
import io
import os
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path

import click

from generator import __version__
from generator.support.errors import CouldNotCheck, VeritemError
from generator.support.extras import as_missing_extra
from generator.support.parallel import ALLOCATIONS_BETWEEN_COLLECTIONS

_COMMANDS = (
    *("init", "doctor", "new", "import", "mutants", "check", "prove", "build", "deploy", "run", "emit"),
    *("paper", "key", "roster", "score", "void", "appeal", "stats", "export"),
    *("live", "hutter", "packet"),
)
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
        _prepare_process()
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except VeritemError as error:
            click.echo(str(error), err=True)
            sys.exit(error.exit_status)
        except ModuleNotFoundError as error:
            click.echo(str(as_missing_extra(error)), err=True)
            sys.exit(CouldNotCheck.exit_status)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            sys.exit(_INTERRUPTED)
        except BrokenPipeError:
            _drop_output()
            sys.exit(_READER_LEFT)
        except OSError as error:
            click.echo(f"The machine refused: {error}", err=True)
            _drop_output()
            sys.exit(CouldNotCheck.exit_status)


def _prepare_process() -> None:
    # Collecting garbage during the imports and at exit took a sixth of the time of a small item.
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    if sys.stdin is None or sys.stdout is None:  # the caller closed it
        nothing = Path(os.devnull).open("r+")  # noqa: SIM115
        sys.stdin, sys.stdout = sys.stdin or nothing, sys.stdout or nothing
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a comment may hold what the locale cannot show
    if threading.current_thread() is threading.main_thread():
        # Unwinding ends the workers and removes scratch folders; the default would leave both.
        for ending in (one for one in signal.Signals if one.name in ("SIGTERM", "SIGHUP")):
            if signal.getsignal(ending) is not signal.SIG_IGN:  # as under `nohup`
                signal.signal(ending, lambda number, _: sys.exit(128 + number))


def _drop_output() -> None:
    """Sends standard output to the null device. A failed flush at exit would replace the exit status."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="veritem")
def main() -> None:
    """Verifiable assessment items: judging that anyone can re-run.

    Exit status: 0 done, 1 a check failed, 2 bad usage or input, 3 could not check, 130 interrupted.
    """
