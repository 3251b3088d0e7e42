"""Draws a paper's questions from the stocks and a seed.

Every yes-or-no answer is a fair coin of its own, tossed last: after the item, the kind of rewrite, and the
material for both answers have been chosen. All that is shown beside the question is fixed before the toss.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle

from generator.contest.chance import Chance
from generator.contest.implementations import Rival
from generator.contest.paper import RANK_LABELS, Kind
from generator.contest.roles import assign_roles
from generator.contest.settings import PaperSettings
from generator.contest.stock import Stock, Twins
from generator.imp.declarations import PublicTest
from generator.imp.values import Arguments, Result


@dataclass(frozen=True)
class Pick:
    kind: Kind
    shown: tuple[Rival, ...] = ()
    yes: bool | None = None
    point: Arguments | None = None  # `predict`: the call, and the outcome that is stated for it
    outcome: Result | None = None


@dataclass(frozen=True)
class Drawn:
    """One subject of the paper."""

    stock: Stock
    tests: tuple[PublicTest, ...]
    picks: tuple[Pick, ...]


def draw(stocks: Sequence[Stock], settings: PaperSettings, seed: bytes) -> list[Drawn]:
    chance = Chance(seed, "roles")
    roles = assign_roles(stocks, settings, chance)
    predict, equivalence = (
        _shares(roles.open, k, settings.count(k)) for k in (Kind.PREDICT, Kind.EQUIVALENCE)
    )
    drawn = [
        Drawn(stock, stock.spec.tests, (*_predict(stock, a, seed), *_equivalence(stock, b, seed)))
        for stock, a, b in zip(roles.open, predict, equivalence, strict=True)
        if a or b
    ]
    for kind, question in ((Kind.DETECT, _detect), (Kind.RANK, _rank), (Kind.DEBUG, _debug)):
        drawn += [question(s, Chance(seed, kind, s.name)) for s in chance.shuffled(roles.withholding[kind])]
    return drawn


def _shares(stocks: Sequence[Stock], kind: Kind, count: int) -> list[int]:
    """Deals the questions round the items, as far as each can supply."""
    shares = [0] * len(stocks)
    turns = cycle(range(len(stocks)))
    while sum(shares) < count:
        turn = next(turns)
        shares[turn] += shares[turn] < stocks[turn].supply(kind)
    return shares


def _predict(stock: Stock, count: int, seed: bytes) -> Iterator[Pick]:
    chance = Chance(seed, Kind.PREDICT, stock.name)
    for prediction in chance.shuffled(stock.predictions)[:count]:
        yes = chance.coin()
        point = prediction.true_at if yes else prediction.false_at
        yield Pick(Kind.PREDICT, yes=yes, point=point, outcome=prediction.outcome)


def _equivalence(stock: Stock, count: int, seed: bytes) -> Iterator[Pick]:
    """No kind of rewrite is used twice, or the first answer would narrow the second."""
    chance = Chance(seed, Kind.EQUIVALENCE, stock.name)
    for clean, defective in _pairs(stock.equivalence.values(), count, chance):
        yes = chance.coin()
        yield Pick(Kind.EQUIVALENCE, (clean if yes else defective,), yes)


def _pairs(rewrites: Iterable[Sequence[Twins]], count: int, chance: Chance) -> list[tuple[Rival, Rival]]:
    """A pair from each of `count` kinds of rewrite. Kinds in which length could tell come last."""
    kinds = sorted(chance.shuffled(rewrites), key=lambda choices: not choices[0].same_length)
    return [(twins.clean, chance.choice(twins.defective)) for twins in map(chance.choice, kinds[:count])]


def _detect(stock: Stock, chance: Chance) -> Drawn:
    ((clean, defective),) = _pairs(stock.detect, 1, chance)
    yes = chance.coin()
    return Drawn(
        stock, _passed(stock, [clean, defective]), (Pick(Kind.DETECT, (defective if yes else clean,), yes),)
    )


def _rank(stock: Stock, chance: Chance) -> Drawn:
    wanted = len(RANK_LABELS)
    enough_implementations = stock.room_to_rank([], stock.implementations) >= wanted
    mutants = [] if enough_implementations else chance.shuffled(stock.mutants)
    rivals = [*chance.shuffled(stock.implementations), *sorted(mutants, key=lambda m: bool(m.failed_tests))]
    chosen: list[Rival] = []
    for rival in rivals:
        fits = len(chosen) < wanted and all(stock.apart(rival, other) for other in chosen)
        if fits and stock.room_to_rank([*chosen, rival], rivals) >= wanted:
            chosen.append(rival)
    return Drawn(stock, _passed(stock, chosen), (Pick(Kind.RANK, tuple(chance.shuffled(chosen))),))


def _debug(stock: Stock, chance: Chance) -> Drawn:
    faulty = chance.choice(stock.debug)
    return Drawn(stock, _passed(stock, [faulty]), (Pick(Kind.DEBUG, (faulty,)),))


def _passed(stock: Stock, rivals: Sequence[Rival]) -> tuple[PublicTest, ...]:
    return tuple(test for test in stock.spec.tests if not any(test in rival.failed_tests for rival in rivals))
