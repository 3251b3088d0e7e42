"""Runs other programs: the system's tools, and compilers and solvers that must not outlive this process."""

import math
import os
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

import psutil

from generator.support.errors import CouldNotCheck

MAX_CHILD_BYTES = 10**9
WATCH_SECONDS = 0.05  # between two looks at what a child has used
STALLED = 10  # times its allowance of CPU, by the clock

# Its input ends when this process does, even by SIGKILL. It then kills its process group.
_GUARD = ("/bin/sh", "-c", "read _; kill -s KILL 0")

Stream = int | IO[bytes]


class ChildUsage(NamedTuple):
    memory: int  # resident bytes
    seconds: float  # of CPU


def run_tool(command: Sequence[str | Path], advice: str = "", /, **options: Any) -> None:  # noqa: ANN401
    """Runs a trusted program to its end, with `subprocess.run`'s options. Any failure is CouldNotCheck."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", **options)
        problem = f"failed:\n{(done.stdout + done.stderr)[-1500:].strip()}" if done.returncode else ""
    except OSError as error:
        problem = f"cannot be run: {error.strerror}."
    if problem:
        raise CouldNotCheck(f"`{Path(command[0]).name}` {problem}\n{advice}".strip())


@contextmanager
def started(
    command: Sequence[str],
    folder: Path,
    stdin: Stream = subprocess.DEVNULL,
    stdout: Stream = subprocess.DEVNULL,
    stderr: Stream = subprocess.DEVNULL,
    env: dict[str, str] | None = None,
) -> Iterator[subprocess.Popen[bytes]]:
    """Starts a child that is killed, with all that it starts, when the block ends.

    Programs load code and settings from their working folder, so `folder` must be one of ours.
    """
    options: dict[str, Any] = {"stdin": stdin, "stdout": stdout, "stderr": stderr, "cwd": folder, "env": env}
    if (
        os.name != "posix"
    ):  # Windows has no process groups, so there a child can outlive a parent that is killed
        with subprocess.Popen(command, **options) as child:
            try:
                yield child
            finally:
                for process in reversed(_family(child)):
                    with suppress(psutil.Error):
                        process.kill()
                child.wait()
        return
    with (
        subprocess.Popen(_GUARD, stdin=subprocess.PIPE, process_group=0) as guard,
        subprocess.Popen(command, **options, process_group=guard.pid) as child,
    ):
        try:
            yield child
        finally:
            assert guard.stdin
            guard.stdin.close()
            child.wait()  # after Ctrl-C, Popen would not


def wait(child: subprocess.Popen[bytes], seconds: float = math.inf) -> int | None:
    """Waits for the child's exit status. Returns None as soon as it holds more than `MAX_CHILD_BYTES`.

    Raises TimeoutError once it has used `seconds` of CPU, or stalled for many times as long.
    """
    deadline = time.monotonic() + STALLED * seconds
    waiter = threading.Thread(target=child.wait, daemon=True)  # a wait with a timeout polls, and is late
    waiter.start()
    while (used := usage(child)).memory <= MAX_CHILD_BYTES:
        if used.seconds > seconds or time.monotonic() > deadline:
            raise TimeoutError
        waiter.join(WATCH_SECONDS)
        if not waiter.is_alive():
            return child.returncode
    return None


def _family(child: subprocess.Popen[bytes]) -> list[psutil.Process]:
    with suppress(psutil.Error):  # it has just ended
        process = psutil.Process(child.pid)
        # On Windows, the Python of a virtual environment only starts the real one.
        return [process, *(() if os.name == "posix" else process.children(recursive=True))]
    return []


def usage(child: subprocess.Popen[bytes]) -> ChildUsage:
    """The child's memory and CPU time. A limit would not do: macOS enforces none, and deno reserves too much."""
    memory, seconds = 0, 0.0
    for process in _family(child):
        with suppress(psutil.Error):
            memory, seconds = memory + process.memory_info().rss, seconds + sum(process.cpu_times()[:2])
    return ChildUsage(memory, seconds)
