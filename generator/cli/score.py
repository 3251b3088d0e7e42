import json
from dataclasses import asdict
from pathlib import Path

import click

from generator.contest.contest import has_secret, open_contest
from generator.contest.entries import PREVIOUS_FILE, replace_entries, stored_pseudonyms
from generator.contest.errata import read_errata
from generator.contest.live_sheets import collect_live
from generator.contest.pseudonyms import pseudonyms_of
from generator.contest.results import Entry
from generator.contest.score_tables import SCORES_FILE, scores_csv, scores_text, standing_json
from generator.contest.seal import read_seal
from generator.contest.settings import read_project
from generator.contest.sheets import collect, listed
from generator.contest.standings import results_of
from generator.errors import BadInput
from generator.files import write_private
from generator.project import find_project


@click.command("score")
@click.argument(
    "sheets", metavar="SHEET...", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path)
)
@click.option("--json", "as_json", is_flag=True, help="Print the scores and the problems as one JSON object.")
def command(sheets: tuple[Path, ...], as_json: bool) -> None:
    """Score answer sheets: CSV or JSON files, or folders of them.

    Give all the sheets each time: a run replaces the one before. After a live round, give the folder
    that `veritem live export` wrote.
    """
    project = read_project(find_project())
    if not has_secret(project) and not read_seal(project):
        raise BadInput(
            "This project has drawn no paper, so no sheet can be for it. Draw one with `veritem paper`; or, if "
            f"one was published, go to its project or restore {project.contest} from your backup."
        )
    contest = open_contest(project)
    paper, commitment = contest.opening.paper, contest.commitment
    if paper.rules.live:
        collected = collect_live(sheets, paper, commitment, project.paper_folder)
    else:
        collected = collect(sheets, paper, commitment)
    earlier = stored_pseudonyms(project, commitment)
    pseudonyms = pseudonyms_of(contest.pseudonym_key, collected.candidates, earlier)
    entries = {
        name: Entry(
            pseudonym=pseudonyms[name],
            receipt=candidate.receipt,
            answers=candidate.answers,
            conduct=candidate.conduct,
        )
        for name, candidate in collected.candidates.items()
    }
    results = results_of(contest.opening, commitment, list(entries.values()), read_errata(project, paper))
    names = {pseudonym: name for name, pseudonym in pseudonyms.items()}
    dropped = sorted(earlier.keys() - entries.keys()) if entries else []

    notes = list(collected.warnings)
    if entries:  # a mistyped path must not empty the leaderboard
        replace_entries(project, commitment, entries)
        write_private(project.paper_folder / SCORES_FILE, scores_csv(results, names))
        notes.append(
            f"Scored {len(entries):,} candidate(s). Their names and scores: {project.paper_folder / SCORES_FILE}"
        )
    if dropped:
        kept = project.paper_folder / PREVIOUS_FILE
        notes.append(
            f"No longer in the results: {listed(dropped)}. The run before this one is kept in {kept}"
        )
    if not contest.sealed:
        notes.append(contest.unsealed_warning)

    if as_json:
        report = {
            "format_version": 1,
            "paper": paper.tag,
            "commitment": commitment,
            "void": [erratum.question for erratum in results.errata],
            "candidates": [
                standing_json(standing, names[standing.pseudonym]) for standing in results.standings
            ],
            "not_scored": collected.not_scored,
            "dropped": dropped,
            "problems": [asdict(problem) for problem in collected.problems],
            "warnings": collected.warnings,
        }
        click.echo(json.dumps(report))
    elif entries:
        click.echo(scores_text(results, names))
    for note in notes:
        click.echo(note, err=True)
    if collected.problems:
        lines = list(dict.fromkeys(map(str, collected.problems)))
        if collected.not_scored:
            lines.append(f"Not scored: {listed(collected.not_scored)}.")
        if not entries:
            lines.append("Nobody was scored, so the stored results are as they were.")
        raise BadInput("\n".join([*lines, "Mend these, and score all the sheets again."]))
