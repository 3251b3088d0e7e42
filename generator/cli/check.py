import json
import sys
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from generator.bank.bank import keep_checked
from generator.bank.checking import CheckedItem, check_item, problems_in_files
from generator.bank.item import item_folders, load_item
from generator.bank.recording import language_checks, stability_record
from generator.bank.report import report
from generator.cli.options import PATH, json_option, languages_option, operators_option
from generator.contest.settings import Project, read_project
from generator.decide.bands import Band
from generator.support.errors import BadInput, VeritemError, combined
from generator.support.parallel import in_parallel
from generator.support.project import find_project, nearest_project
from generator.support.stopwatch import Stopwatch
from generator.targets.languages import ALL_LANGUAGES


@dataclass(frozen=True)
class _Answer:
    failure: VeritemError | None
    report: dict[str, Any] | None = None
    summary: str = ""
    warnings: tuple[str, ...] = ()


@click.command("check")
@click.argument("specs", metavar="[SPEC]...", nargs=-1, type=PATH)
@click.option("--all", "every_mutant", is_flag=True, help="Run every decided mutant in each language.")
@languages_option
@operators_option
@json_option
def command(
    specs: tuple[Path, ...],
    every_mutant: bool,
    languages: tuple[str, ...] | None,
    operators: tuple[str, ...] | None,
    as_json: bool,
) -> None:
    """Check public tests, stability and the code in each language.

    Without a SPEC, check every item of the project. The languages are by default those of the spec's
    project, or outside one all three. Nothing is taken from the cache.
    """
    paths = list(specs) or item_folders(read_project(find_project()).items)
    if not paths:
        raise BadInput("The project has no items. Add a folder for one, or name a SPEC.")
    failures = []
    check = partial(
        _check, every_mutant=every_mutant, needs_brief=not specs, languages=languages, operators=operators
    )
    for answer in in_parallel(check, paths, "Checking items"):
        for warning in answer.warnings:
            click.echo(warning, err=True)
        if answer.failure:
            failures.append(answer.failure)
            click.echo(str(answer.failure), err=True)
        if answer.report:
            click.echo(json.dumps(answer.report) if as_json else answer.summary)
    if failures:
        sys.exit(combined(failures).exit_status)


def _check(
    path: Path,
    every_mutant: bool,
    needs_brief: bool,
    languages: tuple[str, ...] | None,
    operators: tuple[str, ...] | None,
) -> _Answer:
    if path.is_dir() and (problems := problems_in_files(path, needs_brief)):
        return _Answer(combined(problems))
    try:
        item, project = load_item(path, operators), None if languages else _project_of(path)
        item = replace(item, languages=languages or (project.languages if project else ALL_LANGUAGES))
        checked = check_item(item, every_mutant, Stopwatch())
    except VeritemError as error:
        return _Answer(error)
    passed_as_in_a_build = item.has_page and not (checked.failure or every_mutant or operators)
    if passed_as_in_a_build and project and item.path.resolve().parent == project.items.resolve():
        keep_checked(item, checked, project.cache)
    found = report(checked.decision, item.selection, checked.publication.mutants, checked.stability.unstable)
    found["passed"] = checked.failure is None
    found["stability"] = stability_record(checked).model_dump()
    found["languages"] = (
        [c.model_dump() for c in language_checks(checked.agreement)] if checked.agreement else []
    )
    return _Answer(
        checked.failure,
        found,
        _summary(path, checked),
        checked.decision.warnings + checked.publication.warnings,
    )


def _project_of(spec: Path) -> Project | None:
    root = nearest_project(spec if spec.is_dir() else spec.parent)
    return read_project(root) if root else None


def _summary(path: Path, checked: CheckedItem) -> str:
    decision, log, published = checked.decision, checked.stability, checked.publication.mutants
    equivalent = sum(verdict.band is Band.EQUIVALENT for verdict in decision.verdicts)
    stability = "the domain holds every possible input"
    if log.domain:
        left_out = f", with {log.left_out:,} left out" if log.left_out else ""
        stability = f"on a {log.origin} domain of {log.points:,} points{left_out}"
    status = "ok" if not checked.failure else "FAILED" if checked.failure.exit_status == 1 else "NOT CHECKED"
    lines = [
        f"{path}: {status}",
        f"  {len(decision.verdicts):,} mutants on {decision.points:,} points, {len(published)} published",
        f"  {len(decision.spec.tests) - len(decision.failed_tests)} of {len(decision.spec.tests)} public tests pass",
        f"  {equivalent - len(log.unstable)} of {equivalent} equivalent mutants are stable: {stability}",
    ]
    if log.domain and log.origin == "derived":
        lines += [f"    {line}".rstrip() for line in log.domain.text().splitlines()]
    if checked.readings:
        lines.append(f"  its open brief has {checked.readings} readings, which probes can tell apart")
    if checked.agreement:
        runs = checked.agreement.languages
        lines.append(f"  {len(runs[0].emitted)} programs agree in " + ", ".join(run.tool for run in runs))
    return "\n".join(lines)
