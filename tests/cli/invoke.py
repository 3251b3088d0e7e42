"""Runs a command in this process, which is much quicker than starting one."""

import signal

from click.testing import CliRunner

from generator.cli.main import main


def invoke(*arguments, stdin=None):
    handler = signal.getsignal(signal.SIGTERM)
    try:
        return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)
    finally:
        signal.signal(signal.SIGTERM, handler)
