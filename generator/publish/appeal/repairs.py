"""Fetches one submission from a revealed site, so that `veritem live rerun` can judge it again."""

from generator.contest.appeal.conducts import size_problems
from generator.contest.appeal.questions import require_whole
from generator.contest.appeal.report import Report
from generator.contest.appeal.sites import Site
from generator.contest.budgets.conduct import Conduct, Submission
from generator.contest.key import Opening
from generator.contest.settings import Phase
from generator.errors import BadInput, CheckFailed, CouldNotCheck, VeritemError
from generator.publish.appeal.files import SiteFiles, read_manifest
from generator.publish.contest import paths
from generator.publish.wording import counted
from generator.text import short_line


def published_submission(site: Site, pseudonym: str, number: int) -> tuple[Opening, Submission]:
    """The submission is for a `debug` program of the opening, and within its limit of tokens.

    The key is not decided again, and the specs are as untrusted as the rest of the site.
    """
    manifest, report = read_manifest(site), Report()
    if manifest.phase is not Phase.REVEALED:
        raise BadInput(f"The site's phase is `{manifest.phase}`; submissions are published at the reveal.")
    files = SiteFiles(site, manifest, report)
    opening = files.opening()
    if opening is None or report.faults:
        raise _failure(report)
    try:
        require_whole(opening)
    except BadInput as error:
        raise CheckFailed(f"{paths.OPENING}: {error}") from None
    if opening.paper.rules.live is None:
        raise BadInput("The site's paper was not sat live, so it has no submissions.")

    path, name = paths.conduct(pseudonym), short_line(pseudonym)
    if not files.exists(path):
        raise BadInput(f"The site has no record of `{name}`; give a pseudonym as the leaderboard spells it.")
    conduct = files.record(path, Conduct)
    if conduct is None or report.faults:
        raise _failure(report)
    submission = next((found for found in conduct.submissions if found.number == number), None)
    if submission is None:
        made = counted(len(conduct.submissions), "submission")
        raise BadInput(f"`{name}` made {made}, and none has the number {number}.")
    report.faults += [
        f"{path}: submission {number} {problem}" for problem in size_problems(opening, submission)
    ]
    if report.faults:
        raise _failure(report)
    return opening, submission


def _failure(report: Report) -> VeritemError:
    problems = dict.fromkeys(map(short_line, report.faults or report.uncompared))
    return (CheckFailed if report.faults else CouldNotCheck)("\n".join(problems))
