"""Lists a domain's points with the reference interpreter alone."""

from collections.abc import Iterator

from generator.imp.domains import Domain
from generator.imp.interpreter import Interpreter
from generator.imp.values import Arguments


def points_of(domain: Domain) -> Iterator[Arguments]:
    if domain.where is None:
        return domain.candidates()
    where = Interpreter(domain.where)
    return (point for point in domain.candidates() if where.run(point) is True)
