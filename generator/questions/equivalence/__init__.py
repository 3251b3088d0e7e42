"""`equivalence`: does the changed program agree with the reference on the whole domain?"""

from collections.abc import Iterator

from generator.questions.kind import Draft, Example, Pick, Solved, register
from generator.questions.live_rules import LiveRules
from generator.questions.models import Question
from generator.questions.pairs import PairGroups, draw_pairs, pair_groups
from generator.questions.variants import ItemVariants
from generator.questions.yes_no import YesNo, YesNoKey, forecasts
from generator.render.repeat.case import Rule
from generator.support.randomness import SeededRandom


@register
class Equivalence(YesNo[PairGroups, Question, YesNoKey]):
    name = "equivalence"
    task = "Say whether two programs agree on the whole domain, and how sure you are."
    needs = "a kind of rewrite with an equivalent mutant and a differing one that passes the tests"
    yes, no = "Yes, they agree", "No, they differ"
    other_words = {"agree": True, "equivalent": True, "differ": False, "differs": False}
    default_count = 8
    practice_count = 3
    shows_change = on_either_mutant = True
    question_model, key_model = Question, YesNoKey

    def material(self, item: ItemVariants) -> PairGroups:
        """A pair of unequal length hints at its answer, so it serves only an item that has no other."""
        groups = pair_groups(item, (one for one in item.candidates if not one.failed_tests), "rewrite")
        return groups if item.as_released else tuple(g for g in groups if g[0].same_length) or groups

    def supply(self, material: PairGroups) -> int:
        """One question for each kind of rewrite: with two, the first answer would hint at the second."""
        return len(material)

    def draw(self, material: PairGroups, count: int, random: SeededRandom) -> Iterator[Pick]:
        for clean, defective in draw_pairs(material, count, random):
            yield Pick(self.name, (clean if random.coin() else defective,))

    def complete(self, draft: Draft) -> tuple[Question, YesNoKey]:
        return draft.question, YesNoKey(**dict(draft.key), yes=not draft.pick.shown[0].differing)

    def rule(self, solved: Solved[Question, YesNoKey]) -> Rule:
        return Rule.yes_if(solved.key.yes, "counts[0] == 0")

    def key_text(self, solved: Solved[Question, YesNoKey]) -> str:
        return "yes, they agree" if solved.key.yes else "no, they differ"

    def example(self, live: LiveRules | None) -> Example:
        return forecasts((1.0, True), (0.7, True), (0.7, False))
