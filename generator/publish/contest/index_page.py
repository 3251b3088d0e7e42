"""The contest's front page: instructions, the scoring rule, the commitment and the errata."""

from collections.abc import Sequence

from generator.contest.paper import WITH_CONFIDENCE, Paper
from generator.contest.results import Erratum
from generator.publish import layout
from generator.publish.contest import paths
from generator.publish.contest.example import stakes, worked_example
from generator.publish.contest.kinds import WORDS, counts, figure, worth
from generator.publish.templating import render
from generator.publish.wording import counted


def index_page(paper: Paper, commitment: str, errata: Sequence[Erratum], revealed: bool) -> layout.HtmlPage:
    asked, points = counts(paper, errata), worth(paper, errata)
    html = render(
        "contest/index.html",
        paths=paths,
        paper=paper,
        commitment=commitment,
        errata=errata,
        revealed=revealed,
        questions=counted(sum(asked.values()), "question"),
        kinds=[{"words": WORDS[kind], "count": asked[kind], "worth": figure(points[kind])} for kind in asked],
        stakes=stakes() if any(kind in WITH_CONFIDENCE for kind in asked) else [],
        example=worked_example(points),
    )
    return layout.HtmlPage(paper.title, html)


def waiting_page(title: str, reason: str) -> layout.HtmlPage:
    """Stands where a page will be, so that a link to it holds in the meantime."""
    return layout.HtmlPage(
        title, render("contest/waiting.html", title=title, reason=reason), searchable=False
    )
