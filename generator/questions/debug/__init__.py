"""`debug`: give an input on which the program fails, and the faulty line. A live round also asks for a repair."""

import random
from collections.abc import Iterator, Sequence

from pydantic import Field

from generator.bank.programs import ItemSource, programs_of
from generator.bank.recording import listings_of
from generator.bank.records import ShownListing
from generator.decide.bands import Band, band_of
from generator.imp.values import Arguments, Budget
from generator.questions import open_briefs
from generator.questions.columns import SCORE_DECIMALS
from generator.questions.debug import answers
from generator.questions.debug.answers import DebugAnswer
from generator.questions.debug.difference import most_tokens
from generator.questions.debug.lines import faulty_lines, lines_to_change
from generator.questions.kind import Draft, Example, Kind, Marked, Pick, Solved, register
from generator.questions.live_rules import DebugPoints, LiveRules
from generator.questions.models import AnswerKey, Question, Subject
from generator.questions.strategy import Strategy
from generator.questions.variants import ItemVariants, Variant
from generator.render.repeat.case import Rule
from generator.support.errors import BadInput
from generator.support.randomness import SeededRandom
from generator.support.released import FIRST_OPERATORS
from generator.support.stored import later_field
from generator.support.text import counted

_REPAIR_NOTES = {True: "A repair passed.", False: "No repair passed.", None: "No repair was judged."}


class DebugQuestion(Question):
    # On a live paper only; by language.
    most_tokens: dict[str, int] | None = later_field(title="a repair's limit of tokens")

    @property
    def limits(self) -> str:
        """The limits on a repair's size, in words. Empty on a static paper."""
        most = self.most_tokens
        texts = self.programs[0].texts
        return ", ".join(f"{counted(most[t.language], 'token')} in {t.label}" for t in texts) if most else ""


class DebugKey(AnswerKey):
    lines: dict[str, tuple[int, ...]] = Field(title="faulty lines")  # by language

    def faulty_code(self, question: Question) -> list[tuple[str, int, str]]:
        """Each faulty line's language, number and text."""
        texts = question.programs[0].texts
        return [
            (t.label, n, t.code.split("\n")[n - 1].strip())
            for t in texts
            for n in self.lines.get(t.language, ())
        ]


SolvedDebug = Solved[DebugQuestion, DebugKey]
_Material = tuple[Variant, ...] | ItemSource


@register
class Debug(Kind[_Material, DebugQuestion, DebugKey, DebugAnswer]):
    name = "debug"
    task = "Give an input on which a program fails, and the faulty line."
    live_task = "Give a failing input, guess the faulty line, and repair the program."
    measure = "mean share"
    needs = "an item to itself, with a mutant in the debug band"
    default_count = 2
    practice_count = 1
    withholds = takes_open_briefs = True
    has_one_answer = False
    worst = 0
    line_numbered = ("lines", "most_tokens")
    moodle_type = "shortanswer"
    question_model, key_model, answer_model = DebugQuestion, DebugKey, DebugAnswer

    def material(self, item: ItemVariants) -> _Material:
        if item.is_open:
            return item.source
        wanted = (
            m for m in item.candidates if m.is_disguised and band_of(m.differing, item.points) is Band.DEBUG
        )
        in_band = [mutant for mutant in item.shown(wanted) if not _stands_out(item, mutant)]
        return tuple([mutant for mutant in in_band if not mutant.failed_tests] or in_band)

    def supply(self, material: _Material) -> int:
        return bool(material)

    def prefers(self, material: _Material) -> bool:
        return isinstance(material, ItemSource)

    def draw(self, material: _Material, count: int, random: SeededRandom) -> Iterator[Pick]:
        if isinstance(material, ItemSource):
            yield Pick.among([rival] for rival in open_briefs.draw_readings(self.name, material, random)[1])
        else:
            yield Pick(self.name, (random.choice(material),))

    def complete(self, draft: Draft) -> tuple[DebugQuestion, DebugKey]:
        (faulty,), live = draft.pick.shown, draft.live
        languages = [text.language for text in draft.question.programs[0].texts]
        both = (listings_of(one, draft.guarded, languages) for one in (draft.spec.program, faulty.program))
        pairs = list(zip(*both, strict=True))
        if draft.pick.reading and faulty.differing:
            lines = {new.language: lines_to_change(old, new) for old, new in pairs}
        elif faulty.mutant and band_of(faulty.differing, draft.points) is Band.DEBUG:
            lines = {new.language: faulty_lines(old, new, faulty.mutant) for old, new in pairs}
        else:
            raise BadInput("its program is no mutant in the debug band")
        limits = (
            {new.language: most_tokens(ShownListing.of(new), old.code, live) for old, new in pairs}
            if live
            else None
        )
        return DebugQuestion(**dict(draft.question), most_tokens=limits), DebugKey(
            **dict(draft.key), lines=lines
        )

    def common(self, questions: Sequence[DebugQuestion]) -> DebugQuestion:
        """Takes the largest limit on a repair, so that it says nothing of a candidate's own reference."""
        limits = [question.most_tokens for question in questions if question.most_tokens]
        most = {language: max(one[language] for one in limits) for language in limits[0]} if limits else None
        return questions[0].model_copy(update={"most_tokens": most})

    def rule(self, solved: SolvedDebug) -> Rule:
        return Rule("defective", '"defective" if counts[0] else "clean"', 'counts[0] ? "defective" : "clean"')

    def key_text(self, solved: SolvedDebug) -> str:
        evidence, limits = solved.key.findings[0].evidence, solved.question.limits
        lines = ", ".join(
            f"{language} {'/'.join(map(str, found))}" for language, found in solved.key.lines.items()
        )
        text = f"for example {evidence.call if evidence else 'nowhere'}; the faulty line is {lines}"
        return f"{text}; a repair may change {limits}" if limits else text

    def read(self, text: str, confidence: str, question: DebugQuestion, subject: Subject) -> DebugAnswer:
        return answers.read_answer(text, confidence, question, subject)

    def looks_like_an_answer(self, text: str) -> bool:
        return bool(answers.START.match(text))

    def perfect(self, key: DebugKey) -> DebugAnswer:
        language, lines = next(iter(key.lines.items()))
        return DebugAnswer(point=key.findings[0].witness, language=language, line=lines[0])

    def simulate(self, solved: SolvedDebug, odds: float, random: random.Random) -> DebugAnswer:
        if random.random() < odds:
            return self.perfect(solved.key).model_copy(update={"repaired": True} if solved.live else {})
        text = random.choice(solved.question.programs[0].texts)
        return DebugAnswer(
            point=tuple(members.sample(random.random()) for members in solved.programs.spec.domain.sets),
            language=text.language,
            line=random.randint(text.header_lines + 1, len(text.code.splitlines())),
        )

    def probe_gains(self, solved: SolvedDebug) -> list[float]:
        """A repair's verdict is a probe too, so one of the purse adds little."""
        return [share / 4 for _, share in open_briefs.plan_of(solved)] if solved.question.takes_probes else []

    def play(
        self, solved: SolvedDebug, strategy: Strategy, probes: int, random: random.Random
    ) -> DebugAnswer | None:
        """On an open brief it submits the rivals that fit its probes in turn, and answers for the last one tried."""
        if not solved.question.takes_probes or solved.live is None:
            return super().play(solved, strategy, probes, random)
        shown = solved.key.findings[0].name
        left = open_briefs.readings_left(solved, strategy, probes, random)
        tried = [r for r in open_briefs.rivals_of(solved.source, shown) if r.name in left][
            : solved.live.submissions
        ]
        if any(rival.name == solved.key.reading for rival in tried):
            return self.simulate(solved, 1, random)
        return DebugAnswer(point=tried[-1].witness, repaired=False)

    def mark(self, answer: DebugAnswer, solved: SolvedDebug) -> Marked:
        breaks, note = False, "No input was given."
        if answer.point is not None:
            breaks, note = _try_input(solved, answer.point)
        found = answer.line in solved.key.lines.get(answer.language or "", ())
        if answer.line is None:
            note += " No line was guessed." if solved.live else " No line was given."
        else:
            note += f" Line {answer.line} is {'' if found else 'not '}the faulty one."
        if solved.live is None:
            return Marked.by_score((breaks + found) / 2, note)
        share = _live_share(solved.live.points, breaks, found, bool(answer.repaired))
        return Marked.by_score(share, f"{note} {_REPAIR_NOTES[answer.repaired]}")

    def example(self, live: LiveRules | None) -> Example:
        if live is None:
            return Example("A failing input, but the wrong line", "one half of two", 1 / 2)
        points = live.points
        working = f"{points.input} + {points.repair}, out of {points.input + points.line + points.repair}"
        share = _live_share(points, breaks=True, found=False, repaired=True)
        return Example("A failing input and a repair that passed, but the wrong line", working, share)

    def moodle_choices(self, key: DebugKey, languages: Sequence[str]) -> list[tuple[str, int]]:
        spellings = ["{line}"] * (len(languages) == 1) + [
            "{language}:{line}",
            "{language}: {line}",
            "{language} {line}",
        ]
        return [
            (spelling.format(language=language, line=line), 100)
            for language in languages
            for line in key.lines.get(language, ())
            for spelling in spellings
        ]


def _stands_out(item: ItemVariants, variant: Variant) -> bool:
    """Whether a missing statement is so long that the limit on its repair would tell of it."""
    if not (item.live and variant.mutant and variant.mutant.operator not in FIRST_OPERATORS):
        return False
    guarded = programs_of(item.source).guarded
    pairs = zip(listings_of(item.spec.program, guarded), listings_of(variant.program, guarded), strict=True)
    limits = (most_tokens(ShownListing.of(new), old.code, item.live) for old, new in pairs)
    return max(limits) > item.live.round_tokens_to


def _live_share(points: DebugPoints, breaks: bool, found: bool, repaired: bool) -> float:
    earned = points.input * breaks + points.line * found + points.repair * repaired
    return round(earned / (points.input + points.line + points.repair), SCORE_DECIMALS)


def _try_input(solved: SolvedDebug, arguments: Arguments) -> tuple[bool, str]:
    """Whether the input shows the fault, and what happened."""
    programs = solved.programs
    try:
        point = programs.admitted(arguments)
    except ValueError as error:
        return False, str(error)
    call, wanted, got = (
        programs.call(point),
        programs.run(point),
        programs.run(point, solved.key.findings[0].name),
    )
    if Budget.EXCEEDED in (wanted, got):
        return False, f"{call} goes over budget, which decides nothing."
    if wanted == got:
        return False, f"{call} gives {programs.text(got)}, as it should."
    return True, f"{call} gives {programs.text(got)}, and should give {programs.text(wanted)}."
