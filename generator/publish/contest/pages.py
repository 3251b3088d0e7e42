"""Every file that the site holds about the contest, by phase. Pure: an appeal makes them again and compares."""

import json
from collections.abc import Sequence
from pathlib import Path

from generator.contest.csv_sheets import csv_sheet
from generator.contest.key import Opening, commitment_to
from generator.contest.paper import Paper
from generator.contest.results import Erratum, Results
from generator.publish import layout
from generator.publish.contest import paths
from generator.publish.contest.index_page import index_page, waiting_page
from generator.publish.contest.key_page import key_pages
from generator.publish.contest.leaderboard_page import leaderboard_page
from generator.publish.contest.questions_page import questions_page
from generator.publish.contest.reports import reports

_ASSETS = Path(__file__).parents[1] / "assets" / "contest"


def practice_pages() -> dict[str, layout.Content]:
    return {paths.INDEX: waiting_page("Contest", "No paper is out yet.")}


def sealed_pages(paper: Paper, commitment: str, errata: Sequence[Erratum]) -> dict[str, layout.Content]:
    """It is not given the opening, so it cannot leak it."""
    pages = _paper_pages(paper, commitment, errata, revealed=False)
    return pages | {paths.BLANK_SHEET: csv_sheet(paper, {"": {}}).encode()}


def revealed_pages(
    opening: Opening, opening_bytes: bytes, errata: Sequence[Erratum], results: Results | None
) -> dict[str, layout.Content]:
    pages = _paper_pages(opening.paper, commitment_to(opening_bytes), errata, revealed=True)
    pages |= {paths.OPENING: opening_bytes, **key_pages(opening, errata)}
    if results is None:
        return pages | {paths.LEADERBOARD: waiting_page("Leaderboard", "No sheets have been scored yet.")}
    return pages | {
        paths.RESULTS: results.model_dump_json().encode() + b"\n",
        paths.LEADERBOARD: leaderboard_page(opening.paper, results),
        **reports(opening, results),
    }


def _paper_pages(
    paper: Paper, commitment: str, errata: Sequence[Erratum], revealed: bool
) -> dict[str, layout.Content]:
    listed = {"format_version": 1, "errata": [erratum.model_dump() for erratum in errata]}
    assets = sorted([*_ASSETS.glob("*.css"), *_ASSETS.glob("*.js")])
    return {
        paths.INDEX: index_page(paper, commitment, errata, revealed),
        paths.QUESTIONS: questions_page(paper, commitment, errata, revealed),
        paths.PAPER: paper.model_dump_json().encode() + b"\n",
        paths.ERRATA: json.dumps(listed).encode() + b"\n",
        **{paths.asset(file.name): file.read_bytes() for file in assets},
    }
