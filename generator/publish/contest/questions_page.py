"""The page on which a candidate reads the paper and answers it. After the reveal it is only read."""

from collections.abc import Sequence

from generator.contest.paper import Paper
from generator.contest.results import Erratum
from generator.publish import layout
from generator.publish.contest import paths
from generator.publish.contest.shown import paper_shown
from generator.publish.templating import render


def questions_page(
    paper: Paper, commitment: str, errata: Sequence[Erratum], revealed: bool
) -> layout.HtmlPage:
    shown = paper_shown(paper, {erratum.question: erratum.reason for erratum in errata})
    html = render("contest/questions.html", paths=paths, commitment=commitment, revealed=revealed, **shown)
    return layout.HtmlPage("Questions", html, searchable=False)
