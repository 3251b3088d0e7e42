"""`detect`: does this program break its brief? The whole part is scored together, by d-prime."""

import random
from collections.abc import Iterator, Sequence
from functools import cache

from generator.bank.programs import ItemSource
from generator.questions import open_briefs
from generator.questions.columns import UNIT, Measures, ScoreColumn, sums_of
from generator.questions.kind import Draft, Example, Mark, Pick, Solved, register
from generator.questions.live_rules import LiveRules
from generator.questions.models import Question
from generator.questions.pairs import PairGroups, draw_pairs, pair_groups
from generator.questions.strategy import Strategy
from generator.questions.variants import ItemVariants
from generator.questions.yes_no import YesNo, YesNoAnswer, YesNoKey
from generator.render.repeat.case import Rule
from generator.render.wording import figure
from generator.support.measures import d_prime
from generator.support.randomness import SeededRandom

_SCALE = 10**6  # far above the last bits, in which two machines' logarithms may differ
_BASE = 1024  # a tally has three digits, and no paper has the questions to make one carry


@register
class Detect(YesNo[PairGroups | ItemSource, Question, YesNoKey]):
    name = "detect"
    task = "Say whether a program breaks its brief."
    measure = "d-prime"
    needs = "an item to itself, with an equivalent mutant and a differing one"
    yes, no = "Yes, it is defective", "No, it is clean"
    other_words = {"defective": True, "clean": False}
    default_count = 8
    practice_count = 1
    withholds = takes_open_briefs = on_either_mutant = True
    has_confidence = False
    worst = -1
    blank_score = None
    question_model, key_model = Question, YesNoKey

    def material(self, item: ItemVariants) -> PairGroups | ItemSource:
        if item.is_open:
            return item.source
        # It is shown with only the tests that it passes, so it can fall back on mutants that fail some.
        disguised = [mutant for mutant in item.candidates if mutant.is_disguised]
        passing = [mutant for mutant in disguised if not mutant.failed_tests]
        pools = [(passing, "rewrite"), *((disguised, by) for by in ("rewrite", "operator", None))]
        return next(filter(None, (pair_groups(item, *pool) for pool in pools)), ())

    def supply(self, material: PairGroups | ItemSource) -> int:
        return bool(material)

    def prefers(self, material: PairGroups | ItemSource) -> bool:
        return isinstance(material, ItemSource)

    def draw(self, material: PairGroups | ItemSource, count: int, random: SeededRandom) -> Iterator[Pick]:
        if isinstance(material, ItemSource):
            right, rivals = open_briefs.draw_readings(self.name, material, random)
            yield Pick.among((right, rival) for rival in rivals)
            return
        ((clean, defective),) = draw_pairs(material, 1, random)
        shown, decoy = (defective, clean) if random.coin() else (clean, defective)
        yield Pick(self.name, (shown,), (decoy,))

    def complete(self, draft: Draft) -> tuple[Question, YesNoKey]:
        return draft.question, YesNoKey(**dict(draft.key), yes=draft.pick.shown[0].differing > 0)

    def rule(self, solved: Solved[Question, YesNoKey]) -> Rule:
        return Rule.yes_if(solved.key.yes, "counts[0] > 0")

    def key_text(self, solved: Solved[Question, YesNoKey]) -> str:
        return "yes, defective" if solved.key.yes else "no, clean"

    def probe_gains(self, solved: Solved[Question, YesNoKey]) -> list[float]:
        return [share for _, share in open_briefs.plan_of(solved)] if solved.question.takes_probes else []

    def play(
        self, solved: Solved[Question, YesNoKey], strategy: Strategy, probes: int, random: random.Random
    ) -> YesNoAnswer | None:
        if not solved.question.takes_probes:
            return super().play(solved, strategy, probes, random)
        # The program shown is right half the time, so while it fits the replies it is the best bet.
        left = open_briefs.readings_left(solved, strategy, probes, random)
        return YesNoAnswer(yes=solved.key.findings[0].name not in left) if probes else None

    def tally(self, mark: Mark, key: YesNoKey) -> int:
        """Counts defective programs, half hits and half false alarms. A blank is half a flag."""
        half_flags = 2 * mark.answer.yes if isinstance(mark.answer, YesNoAnswer) else 1
        return _BASE**2 + half_flags * _BASE if key.yes else half_flags

    def measures(self, columns: Sequence[ScoreColumn]) -> Measures:
        sums, count = sums_of(columns), len(columns)
        perfect = [_sensitivity(total // _BASE**2 * (_BASE**2 + 2 * _BASE), count) for total in sums]
        return Measures([_sensitivity(total, count) for total in sums], _SCALE, perfect)

    def scores(self, column: ScoreColumn) -> Sequence[int]:
        """D-prime has no share for one question, so it counts 1 if right, -1 if wrong and 0 if blank."""
        return [UNIT * (tally // _BASE % _BASE - 1 if tally >= _BASE**2 else 1 - tally) for tally in column]

    def example(self, live: LiveRules | None) -> Example:
        got, perfect = d_prime(3, 1, 1, 3), d_prime(4, 0, 0, 4)
        working = f"d-prime {figure(got, 3)}, over a perfect sheet's {figure(perfect, 3)}"
        return Example("Flags 3 of 4 defective programs, and 1 of 4 clean ones", working, got / perfect)


@cache
def _sensitivity(tallies: int, questions: int) -> int:
    defective, hits, false_alarms = tallies // _BASE**2, tallies // _BASE % _BASE / 2, tallies % _BASE / 2
    return round(_SCALE * d_prime(hits, defective - hits, false_alarms, questions - defective - false_alarms))
