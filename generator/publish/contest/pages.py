"""Every file that the site holds about the contest, by phase. Pure: an appeal makes them again, and compares."""

import json
from collections.abc import Sequence

from generator.contest.key import Opening, commitment_to
from generator.contest.paper import Paper
from generator.contest.results import Erratum, Results
from generator.publish import layout
from generator.publish.contest import paths
from generator.publish.contest.index_page import index_page, waiting_page


def practice_pages() -> dict[str, layout.Content]:
    return {paths.INDEX: waiting_page("Contest", "No paper is out yet.")}


def sealed_pages(paper: Paper, commitment: str, errata: Sequence[Erratum]) -> dict[str, layout.Content]:
    """It is not given the opening, so it cannot leak it."""
    return _public_files(paper, errata) | {paths.INDEX: index_page(paper, commitment, errata, revealed=False)}


def revealed_pages(
    opening: Opening, opening_bytes: bytes, errata: Sequence[Erratum], results: Results | None
) -> dict[str, layout.Content]:
    paper, commitment = opening.paper, commitment_to(opening_bytes)
    pages = _public_files(paper, errata) | {
        paths.OPENING: opening_bytes,
        paths.INDEX: index_page(paper, commitment, errata, revealed=True),
    }
    if results:
        pages[paths.RESULTS] = results.model_dump_json().encode() + b"\n"
    return pages


def _public_files(paper: Paper, errata: Sequence[Erratum]) -> dict[str, layout.Content]:
    listed = {"format_version": 1, "errata": [erratum.model_dump() for erratum in errata]}
    return {
        paths.PAPER: paper.model_dump_json().encode() + b"\n",
        paths.ERRATA: json.dumps(listed).encode() + b"\n",
    }
