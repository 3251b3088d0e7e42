"""The organiser's page: one file that loads nothing and runs nothing."""

from generator.contest.analysis.report import Report
from generator.publish.private import PRIVATE_MARK
from generator.publish.stats import words
from generator.publish.stats.plots import difficulty_plot, discrimination_plot
from generator.publish.templating import render
from generator.publish.wording import counted


def page_name(report: Report) -> str:
    return "stats-simulated.html" if report.simulated else "stats.html"


def stats_page(report: Report, title: str) -> str:
    return render(
        "stats/page.html",
        report=report,
        title=title,
        mark=PRIVATE_MARK,
        words=words,
        counted=counted,
        questions=[(*words.question_row(figures), figures.item) for figures in report.questions],
        comparisons=[words.comparison_row(one, report.simulated) for one in report.comparisons],
        scatter=difficulty_plot(report.questions),
        forest=discrimination_plot(report),
    )
