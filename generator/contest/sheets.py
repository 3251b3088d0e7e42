"""Gathers candidates' answers from many sheets. A problem keeps its own candidate out, and nobody else."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from generator.contest.answers import read_answer
from generator.contest.budgets.conduct import Conduct
from generator.contest.paper import WITH_CONFIDENCE, Paper
from generator.contest.results import Answer
from generator.contest.rows import Problem, Row, place
from generator.contest.sheet_files import parse_sheet, sheet_bytes, sheet_files
from generator.text import printable

KEY_CANDIDATE = "key"  # the name on the sheet that `veritem key` prints
_LONGEST_NAME = 200


@dataclass
class Candidate:
    answers: dict[str, Answer] = field(default_factory=dict)
    places: dict[str, str] = field(default_factory=dict)  # where each question was answered
    receipts: dict[str, str | None] = field(default_factory=dict)  # by file
    conduct: Conduct | None = None

    @property
    def receipt(self) -> str | None:
        """No one file's hash vouches for answers that came from several."""
        return next(iter(self.receipts.values())) if len(self.receipts) == 1 else None


@dataclass(frozen=True)
class Collected:
    candidates: dict[str, Candidate]  # those with no problem
    not_scored: list[str]
    problems: list[Problem]
    warnings: list[str]


def collect(paths: Iterable[Path], paper: Paper, commitment: str) -> Collected:
    collector = _Collector(paper, commitment)
    for path in sheet_files(paths):
        collector.add_file(path)
    problems = collector.problems
    faulty = {problem.candidate for problem in problems if problem.candidate}
    sound = {name: candidate for name, candidate in collector.candidates.items() if name not in faulty}
    warnings = [
        *collector.warnings,
        *_candidate_warnings(sound, paper),
        *lookalike_warnings(collector.candidates),
    ]
    return Collected(sound, sorted(faulty), problems, [printable(f"warning: {w}") for w in warnings])


def listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{printable(name):.200}`" for name in names)


class _Collector:
    def __init__(self, paper: Paper, commitment: str) -> None:
        self._paper, self._commitment = paper, commitment
        self._files: dict[bytes, str] = {}  # by the hash of their content
        self.candidates: dict[str, Candidate] = defaultdict(Candidate)
        self.problems: list[Problem] = []
        self.warnings: list[str] = []

    def add_file(self, path: Path) -> None:
        file = str(path)
        try:
            data = sheet_bytes(path)
            sheet = parse_sheet(data, self._paper, self._commitment)
        except ValueError as error:
            self.problems.append(Problem(file, None, None, str(error)))
            return
        if (first := self._files.setdefault(hashlib.sha256(data).digest(), file)) != file:
            self.warnings.append(f"{file}: repeats {first} exactly, and counts once")
            return
        for row in sheet.rows:
            try:
                self._add_row(file, row, sheet.receipt)
            except ValueError as error:
                self.problems.append(Problem(file, row.number, row.candidate or None, str(error)))

    def _add_row(self, file: str, row: Row, receipt: str | None) -> None:
        if row.fault:
            raise ValueError(row.fault)
        if row.candidate not in self.candidates:
            check_name(row.candidate)
        candidate = self.candidates[row.candidate]
        candidate.receipts[file] = receipt
        if row.number is None:  # a JSON sheet's heading, which enters even a candidate who answered nothing
            return
        if not row.question:
            raise ValueError("names no question; if it is a note or a footer, delete it")
        question = self._paper.find(
            re.sub(r"^([0-9]+)[.,]0+$", r"\1", row.question)
        )  # 7.0 is a spreadsheet's 7
        if not row.answer:
            if row.confidence and question.kind in WITH_CONFIDENCE:
                self.warnings.append(
                    f"{place(file, row.number)}: {question.id} has a confidence but no answer, and counts as unanswered"
                )
            return
        if question.id in candidate.places:
            earlier = candidate.places[question.id]
            raise ValueError(
                f"`{row.candidate}` has already answered {question.id} ({earlier}); keep one answer"
            )
        candidate.places[question.id] = place(file, row.number)
        try:
            candidate.answers[question.id] = read_answer(self._paper, question, row.answer, row.confidence)
        except ValueError as error:
            raise ValueError(f"{question.id} ({question.kind}): {error}") from None


def check_name(name: str) -> None:
    if len(name) > _LONGEST_NAME:
        raise ValueError(f"the candidate's name is longer than {_LONGEST_NAME} characters")
    if printable(name) != name:
        raise ValueError(f"the candidate's name `{name}` holds a character that cannot be shown")


def _candidate_warnings(candidates: dict[str, Candidate], paper: Paper) -> Iterable[str]:
    blank = (
        "has a blank sheet" if paper.rules.live else "answered nothing, and totals 0"
    )  # a repair may score
    for name, candidate in candidates.items():
        files = ", ".join(candidate.receipts)
        if not candidate.answers:
            yield f"{files}: `{name}` {blank}"
        elif len(candidate.receipts) > 1:
            yield f"`{name}` is in several files, whose answers are joined: {files}"


def lookalike_warnings(names: Iterable[str]) -> Iterable[str]:
    """A spreadsheet drops leading zeros, and people vary capitals. Only the organiser can say who is who."""
    groups = defaultdict(list)
    for name in names:
        groups[name.casefold().lstrip("'0")].append(f"`{name}`")
    for group in groups.values():
        if len(group) > 1:
            yield f"{' and '.join(group)} count as different candidates; if they are one, spell the name one way"
