"""Progress of long work, shown on standard error when that is a terminal."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

Advance = Callable[[int], None]

_QUIET_SECONDS = 0.5  # shorter work shows nothing, and does not pay for importing Rich
_enabled = True


def silence() -> None:
    """For worker processes, whose parent shows the progress."""
    global _enabled
    _enabled = False


@contextmanager
def progress(label: str, total: int) -> Iterator[Advance]:
    """Yields a function, safe to call from any thread, that counts finished units."""
    global _enabled
    if not (_enabled and sys.stderr.isatty()):
        yield lambda _: None
        return
    bar = _DelayedBar(label, total)
    _enabled = False  # one bar at a time: the outermost
    try:
        yield bar.advance
    finally:
        _enabled = True
        bar.close()


class _DelayedBar:
    def __init__(self, label: str, total: int) -> None:
        self._label, self._total, self._done = label, total, 0
        self._shown: Progress | None = None
        self._lock = threading.Lock()
        self._timer = threading.Timer(_QUIET_SECONDS, self._show)
        self._timer.start()

    def _show(self) -> None:
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        with self._lock:
            self._shown = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            self._shown.add_task(escape(self._label), total=self._total, completed=self._done)
            self._shown.start()

    def advance(self, units: int) -> None:
        with self._lock:
            self._done += units
            if self._shown:
                self._shown.update(self._shown.task_ids[0], completed=self._done)

    def close(self) -> None:
        self._timer.cancel()
        self._timer.join()
        if self._shown:
            self._shown.stop()
