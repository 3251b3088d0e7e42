"""`predict`: does this call give the stated outcome?"""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from generator.imp.interpreter import Interpreter
from generator.imp.spec import Spec
from generator.imp.values import Arguments, as_imp, call_as_imp, read_arguments
from generator.questions.kind import Draft, Example, Pick, Solved, register
from generator.questions.live_rules import LiveRules
from generator.questions.models import Question
from generator.questions.predict.calls import Prediction, predictions
from generator.questions.variants import ItemVariants
from generator.questions.yes_no import YesNo, YesNoKey, forecasts
from generator.render.repeat.case import Rule
from generator.support.errors import BadInput
from generator.support.randomness import SeededRandom


class PredictQuestion(Question):
    call: str  # both as IMP
    outcome: str


class PredictKey(YesNoKey):
    point: Arguments
    outcome: str  # what the call really gives


@dataclass(frozen=True, kw_only=True)
class PredictPick(Pick):
    point: Arguments
    stated: str


_Solved = Solved[PredictQuestion, PredictKey]


@register
class Predict(YesNo[tuple[Prediction, ...], PredictQuestion, PredictKey]):
    name = "predict"
    task = "Say whether a call gives a stated outcome, and how sure you are."
    needs = "an outcome that one call gives, and that a mutant gives for another call"
    yes, no = "Yes, it does", "No, it does not"
    default_count = 8
    practice_count = 4
    labels = ()
    question_model, key_model = PredictQuestion, PredictKey

    def material(self, item: ItemVariants) -> tuple[Prediction, ...]:
        return predictions(item.spec, item.mutants if item.as_released else item.candidates)  # it shows none

    def supply(self, material: tuple[Prediction, ...]) -> int:
        return len(material)

    def draw(self, material: tuple[Prediction, ...], count: int, random: SeededRandom) -> Iterator[Pick]:
        for chosen in random.shuffled(material)[:count]:
            point = chosen.true_at if random.coin() else chosen.false_at
            yield PredictPick(self.name, point=point, stated=chosen.outcome)

    def complete(self, draft: Draft) -> tuple[PredictQuestion, PredictKey]:
        pick, program = draft.pick, draft.spec.program
        assert isinstance(pick, PredictPick)
        # The engine chose the call, but the reference interpreter gives the answer.
        outcome = as_imp(Interpreter(program).run(pick.point), program.result)
        call = call_as_imp(program.entry, pick.point)
        return (
            PredictQuestion(**dict(draft.question), call=call, outcome=pick.stated),
            PredictKey(**dict(draft.key), yes=outcome == pick.stated, point=pick.point, outcome=outcome),
        )

    def picked(self, solved: _Solved, pick: Pick, spec: Spec) -> Pick:
        try:
            point = read_arguments(json.dumps(solved.key.point), spec.program)
        except ValueError as error:
            raise BadInput(f"its call {error}") from None
        return PredictPick(self.name, point=point, stated=solved.question.outcome)

    def rule(self, solved: _Solved) -> Rule:
        key, stated = solved.key, json.dumps(solved.question.outcome)
        return Rule.yes_if(key.yes, f"outcome == {stated}", key.point, key.outcome)

    def key_text(self, solved: _Solved) -> str:
        verdict = "yes" if solved.key.yes else f"no, it gives {solved.key.outcome}"
        return f"Does {solved.question.call} give {solved.question.outcome}? {verdict}"

    def example(self, live: LiveRules | None) -> Example:
        return forecasts((0.9, True), (0.8, True), (0.6, False))
