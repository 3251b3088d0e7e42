"""`veritem score` on 3,000 sheets against 300: a file for each candidate, on the default paper."""

import tempfile
from pathlib import Path

from generator.contest.contest import open_contest
from generator.contest.settings import read_project
from generator.publish.project import start_project
from tests.benchmarks.measure import VERITEM, at_most, median_run, note
from tests.contest.projects import set_secret, with_kept_cache
from tests.support.candidates import simulated_csv, spread_of_skills


def sheets():
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch, "project")
        start_project(project)
        set_secret(project)
        with_kept_cache(project, lambda: open_contest(read_project(project), sealing=True))
        opening = open_contest(read_project(project)).opening
        few, many = (_seconds(project, opening, count) for count in (300, 3000))
    at_most("3,000 sheets over 300", many / few, 11)


def _seconds(project, opening, count):
    folder = project / f"sheets-{count}"
    folder.mkdir()
    for name, skill in spread_of_skills(count).items():
        (folder / f"{name}.csv").write_text(simulated_csv(opening, {name: skill}))
    done = median_run(VERITEM, "score", folder, cwd=project, times=3)
    questions = len(opening.paper.questions)
    note(f"{count:,} sheets of {questions} answers: {done.seconds:.1f} s, {done.megabytes:.0f} MB")
    return done.seconds
