"""Under `mkdocs serve`, an edited item is first shown as a draft, and its slow checks are finished behind it."""

import os
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path

from generator.contest.paper.lifecycle import checked_bank
from generator.contest.settings import Project, read_project
from generator.practice.drawing import practice_of
from generator.support import children
from generator.support.parallel import keeping_workers


class Preview:
    """The checks run in a process that only fills the cache. However it ends, a whole build follows, and says why."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="veritem-", ignore_cleanup_errors=True)
        self.watched = Path(self._folder.name)  # a change in it makes the server build again
        self._stack = ExitStack()
        self._child: subprocess.Popen[bytes] | None = None

    def begin_a_build(self) -> bool:
        """Ends the checks of an earlier edit. Returns whether this build may show drafts."""
        child, self._child = self._child, None
        has_finished = child is not None and child.returncode is not None
        self._stack.close()
        return not has_finished

    def finish_behind(self, project: Project) -> None:
        scratch = self._stack.enter_context(
            tempfile.TemporaryDirectory(prefix="veritem-", ignore_cleanup_errors=True)
        )
        command = [sys.executable, "-P", "-m", __name__, str(project.root.resolve())]
        child = self._child = self._stack.enter_context(
            children.started(command, Path(scratch), env=os.environ | {"TMPDIR": scratch})
        )

        def wait() -> None:
            child.wait()
            if self._child is child:
                (self.watched / str(child.pid)).touch()

        threading.Thread(target=wait, daemon=True).start()

    def close(self) -> None:
        self.begin_a_build()
        self._folder.cleanup()


def _fill_the_cache(project: Project) -> None:
    with keeping_workers():
        practice_of(checked_bank(project).public, project.cache)


if __name__ == "__main__":
    _fill_the_cache(read_project(Path(sys.argv[1])))
