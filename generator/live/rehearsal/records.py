"""What a rehearsal's candidate was told. The audit holds the database to this."""

from dataclasses import dataclass, field

Line = tuple[str, str, str, int]  # the act, the question, the language and the line


@dataclass
class Told:
    answers: dict[str, tuple[str, float | None]] = field(default_factory=dict)
    lines: set[Line] = field(default_factory=set)
    numbers: dict[str, set[int]] = field(default_factory=dict)  # of each accepted submission, by its id
    should_pass: dict[str, bool] = field(default_factory=dict)
    verdicts: dict[str, set[str]] = field(default_factory=dict)  # every one that it saw
    refused: list[str] = field(default_factory=list)
    surprises: list[str] = field(default_factory=list)
