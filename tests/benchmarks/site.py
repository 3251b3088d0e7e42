"""A cold build of the project's own site, and a rebuild with nothing changed."""

import shutil
import tempfile
from pathlib import Path

from tests.benchmarks.measure import VERITEM, at_most, median_run, note, run
from tests.support.cli import ROOT


def rebuild():
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch)
        shutil.copy(ROOT / "mkdocs.yml", project)
        for folder in ("docs", "items"):
            shutil.copytree(ROOT / folder, project / folder)
        cold = run(VERITEM, "build", cwd=project)
        warm = median_run(VERITEM, "build", cwd=project, times=3)
    note(f"cold build: {cold.seconds:.1f} s")
    for line in cold.stderr.splitlines():
        note(f"  {line}")
    note(f"rebuild: {warm.seconds:.1f} s")
    at_most("the rebuild's share of a cold build", warm.seconds / cold.seconds, 0.2)
