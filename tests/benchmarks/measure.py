"""Times whole processes, and prints a figure beside its target."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

VERITEM = str(Path(sys.executable).with_name("veritem"))


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    stdout: str
    stderr: str


def run(*command, cwd=None):
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), cwd=cwd, stdout=out, stderr=err)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        done = Run(seconds, usage.ru_maxrss * 1024 / 1e6, out.read(), err.read())
    assert process.returncode == 0, f"{command} failed: {done.stderr[-2000:]}"
    return done


def median_run(*command, cwd=None, times=5):
    return sorted((run(*command, cwd=cwd) for _ in range(times)), key=lambda done: done.seconds)[times // 2]


def note(text):
    print(f"  {text}", flush=True)


def at_least(what, figure, target):
    note(f"{what}: {figure:.2f} (target: at least {target}) {'met' if figure >= target else 'MISSED'}")


def at_most(what, figure, target):
    note(f"{what}: {figure:.2f} (target: at most {target}) {'met' if figure <= target else 'MISSED'}")
