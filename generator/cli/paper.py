import json

import click

from generator.contest.paper.ledger import revealed_entry
from generator.contest.paper.lifecycle import open_contest, pools_of, unseal
from generator.contest.paper.preview import key_text, live_text, players_text, supply, supply_text
from generator.contest.players import expected_scores
from generator.contest.settings import read_project
from generator.support.parallel import keeping_workers
from generator.support.project import find_project


@click.command("paper")
@click.option(
    "--json", "as_json", is_flag=True, help="Print the supply, the paper and its key as one JSON object."
)
@click.option(
    "--unseal", "unsealing", is_flag=True, help="Withdraw the seal of a paper that nobody has seen."
)
def command(as_json: bool, unsealing: bool) -> None:
    """Draw the contest's paper, and preview it with its key and what built-in players score.

    This seals nothing: `veritem build --phase sealed` does.
    """
    project = read_project(find_project())
    if unsealing:
        click.echo(f"The seal is withdrawn; the paper's files are now in {unseal(project)}.", err=True)
        return
    with keeping_workers():
        pools = pools_of(project)
        if not as_json:
            click.echo(supply_text(pools, project.paper))
        contest = open_contest(project, pools=pools)
    expected = expected_scores(contest.opening)
    if as_json:
        facts = {
            "supply": supply(pools),
            "commitment": contest.commitment,
            "sealed": contest.sealed,
            "players": {name: round(one.total, 2) for name, one in expected.items()},
            "players_by_question": {
                question.id: {name: round(one.questions[question.id], 4) for name, one in expected.items()}
                for question in contest.opening.paper.questions
            },
        }
        click.echo(json.dumps(contest.opening.model_dump(mode="json") | facts))
    else:
        click.echo(key_text(contest.opening))
        click.echo(f"\n{players_text(expected)}")
        state = "sealed" if contest.sealed else "not sealed yet"
        if revealed_entry(project, contest.commitment):
            state = "already revealed"
        click.echo(f"\nThe paper `{project.paper.name}` is {state}. Its commitment: {contest.commitment}")
        if rules := contest.opening.paper.rules.live:
            click.echo(live_text(rules))
    for warning in contest.warnings:
        click.echo(warning, err=True)
