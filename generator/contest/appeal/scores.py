"""Computes the published scores again, from the answers that they hold."""

from collections.abc import Sequence

from generator.contest.appeal.report import Report
from generator.contest.key import Opening
from generator.contest.results import Entry, Erratum, Results
from generator.contest.standings import results_of


def scored_again(
    results: Results, opening: Opening, commitment: str, errata: Sequence[Erratum], report: Report
) -> Results:
    """The results as they should be. Raises BadInput for an answer that no sheet could hold."""
    entries = {
        standing.pseudonym: Entry(
            pseudonym=standing.pseudonym,
            receipt=standing.receipt,
            answers={mark.question: mark.answer for mark in standing.marks if mark.answer},
        )
        for standing in results.standings
    }
    found = results_of(opening, commitment, list(entries.values()), errata)
    report.verdict("the scores' commitment", results.commitment, commitment)
    report.verdict("the scores' errata", results.errata, found.errata)
    report.verdict("the number of candidates", len(results.standings), len(entries))
    standings = {standing.pseudonym: standing for standing in found.standings}
    for published in results.standings:
        name, standing = published.pseudonym, standings[published.pseudonym]
        for field in ("total", "rank", "parts"):
            report.verdict(f"{name}, {field}", getattr(published, field), getattr(standing, field))
        report.verdict(f"{name}, marks", len(published.marks), len(standing.marks))
        for old, new in zip(published.marks, standing.marks, strict=False):
            report.verdict(f"{name}, {new.question}", (old.verdict, old.score), (new.verdict, new.score))
    return found
