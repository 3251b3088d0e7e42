"""Questions that the organiser has voided. They lie outside the commitment, which therefore still opens."""

from typing import Literal

import yaml
from pydantic import Field

from generator.contest.paper import Paper
from generator.contest.results import Erratum
from generator.contest.settings import Project
from generator.errors import BadInput
from generator.files import write_atomically
from generator.settings import Settings, read_settings

ERRATA_FILE = "errata.yml"


class _Errata(Settings):
    format_version: Literal[1] = 1
    void: dict[str, str] = Field(default_factory=dict)  # a reason for each question


def read_errata(project: Project, paper: Paper) -> tuple[Erratum, ...]:
    path = project.paper_folder / ERRATA_FILE
    void = read_settings(path, _Errata).void if path.exists() else {}
    ids = [question.id for question in paper.questions]
    if unknown := [name for name in void if name not in ids]:
        raise BadInput(f"{path}: the paper has no question `{unknown[0]}`; its ids are {ids[0]} to {ids[-1]}")
    return tuple(Erratum(question=name, reason=void[name]) for name in ids if name in void)


def void_question(project: Project, paper: Paper, question: str, reason: str) -> None:
    """Voiding a question again replaces the reason."""
    if not reason.strip():
        raise BadInput("Give a reason: it is published as the erratum.")
    void = {erratum.question: erratum.reason for erratum in read_errata(project, paper)} | {
        question: reason.strip()
    }
    text = yaml.safe_dump(_Errata(void=void).model_dump(), allow_unicode=True, sort_keys=False)
    write_atomically(project.paper_folder / ERRATA_FILE, text.encode())
