"""Runs independent jobs in a process for each core, as far as the memory goes."""

import gc
import os
import shutil
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path, PurePosixPath
from typing import TypeVar, cast

from generator.support import progress
from generator.support.errors import CouldNotCheck

Job = TypeVar("Job")
Answer = TypeVar("Answer")

WORKER_BYTES = 1_500_000_000  # for itself, and its compiler or solver
ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000
_SAFE_PATH = "PYTHONSAFEPATH"  # without it, loky's processes import from the working folder first
_WATCH_SECONDS = 0.2
_MEMBERSHIP = Path("/proc/self/cgroup")
_GROUPS = Path("/sys/fs/cgroup")
_LIMIT_FILES = {"": "memory.max", "memory": "memory.limit_in_bytes"}  # by controller: cgroup v2, and v1


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(
    function: Callable[[Job], Answer], jobs: Sequence[Job], label: str, fewest: int = 1
) -> Iterator[Answer]:
    """Yields `function(job)` for each job, in order, each as soon as it is ready. `fewest` jobs repay a worker."""
    workers = min(cores(), len(jobs) // fewest)
    if workers > 1:
        workers = min(workers, free_memory() // WORKER_BYTES)
    if workers < 2:
        yield from map(function, jobs)
        return
    import loky  # unlike multiprocessing, it neither forks a threaded process nor imports the caller's script

    with _Workers() as own, progress.progress(label, len(jobs)) as advance:
        try:
            pool = (_KEPT.get() or own).pool(workers)
            with _interruptions_held():
                pending = [pool.submit(function, job) for job in jobs]
            for future in pending:
                future.add_done_callback(lambda _: advance(1))
            for future in pending:
                answer = future.result()
                with progress.hidden():  # the caller may print
                    yield answer
        except loky.BrokenProcessPool:
            raise CouldNotCheck(
                "Could not check: a worker process died; is the machine out of memory?"
            ) from None


class _Workers(ExitStack):
    _count = 0

    def pool(self, count: int) -> Executor:
        import loky

        if count > self._count:
            self.close()
            scratch = self.enter_context(
                tempfile.TemporaryDirectory(prefix="veritem-", ignore_cleanup_errors=True)
            )
            self.enter_context(_safe_path())
            self._pool = loky.ProcessPoolExecutor(
                count, initializer=_start_worker, initargs=(scratch, os.getpid())
            )
            self.callback(self._pool.shutdown, kill_workers=True)
            self._count = count
        return cast(Executor, self._pool)


_KEPT: ContextVar[_Workers | None] = ContextVar("workers", default=None)


@contextmanager
def keeping_workers() -> Iterator[None]:
    """Within it, one `in_parallel` leaves its workers to the next, which saves their start and keeps their caches."""
    with _Workers() as workers:
        token = _KEPT.set(workers)
        try:
            yield
        finally:
            _KEPT.reset(token)


@contextmanager
def _safe_path() -> Iterator[None]:
    before = os.environ.get(_SAFE_PATH)
    os.environ[_SAFE_PATH] = "1"
    try:
        yield
    finally:
        if before is None:
            del os.environ[_SAFE_PATH]
        else:
            os.environ[_SAFE_PATH] = before


@contextmanager
def _interruptions_held() -> Iterator[None]:
    """Blocks SIGINT. Workers inherit that, so Ctrl-C cannot catch one in the middle of its imports."""
    if os.name == "posix":
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # started later, with the first worker, it would lift the mask
    _mask_interruptions(True)
    try:
        yield
    finally:
        _mask_interruptions(False)


def _mask_interruptions(held: bool) -> None:
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_BLOCK if held else signal.SIG_UNBLOCK, [signal.SIGINT])


def _start_worker(scratch: str, parent: int) -> None:
    # The parent reports an interruption, and ends its workers. Compilers would inherit SIG_IGN.
    signal.signal(signal.SIGINT, lambda *_: None)
    _mask_interruptions(False)
    tempfile.tempdir = os.environ["TMPDIR"] = (
        scratch  # so the parent can clear up after a worker it has ended
    )
    progress.silence()
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    threading.Thread(target=_end_with, args=(parent, scratch), daemon=True).start()


def _end_with(parent: int, scratch: str) -> None:
    """Ends this worker when its parent is gone: one that gets SIGKILL can neither end it nor clear up."""
    import psutil

    started_by = os.getppid()  # it changes at once on POSIX, and never on Windows
    while os.getppid() == started_by and psutil.pid_exists(parent):
        time.sleep(_WATCH_SECONDS)
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)


def free_memory() -> int:
    """The bytes that may still be used. A container sees its host's memory, so cgroup limits count too."""
    import psutil

    return min([psutil.virtual_memory().available, *_cgroup_limits()])


def _cgroup_limits() -> Iterator[int]:
    for line in _MEMBERSHIP.read_text().splitlines() if _MEMBERSHIP.exists() else ():
        _, controller, path = line.split(":", 2)
        own = PurePosixPath(path.lstrip("/"))
        for group in (own, *own.parents) if controller in _LIMIT_FILES else ():
            with suppress(OSError, ValueError):  # it is hidden from a container, or says `max`
                yield int((_GROUPS / controller / group / _LIMIT_FILES[controller]).read_text())
