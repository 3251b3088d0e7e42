"""Which mutants an item publishes, and in which style."""

from dataclasses import dataclass, replace

from generator.bank.selection import Selection
from generator.bank.spelling import Spelling
from generator.decide.decision import Decision, MutantVerdict
from generator.decide.mutation import is_telling


@dataclass(frozen=True)
class Publication:
    mutants: list[MutantVerdict]
    spelling: Spelling | None  # None for the exact style
    warnings: tuple[str, ...] = ()


def publication_of(decision: Decision, selection: Selection, is_plain: bool) -> Publication:
    """Chooses as the selection says, but passes over a mutant that gives itself away or that the style cannot show."""
    spec, spelling = decision.spec, Spelling(decision.spec) if is_plain else None
    passed_over, fit = set[str](), set[str]()
    while True:
        chosen = replace(selection, veto=(*selection.veto, *passed_over)).choose(decision.verdicts)
        new = {verdict.mutant.id: verdict.mutant for verdict in chosen if verdict.mutant.id not in fit}
        if not new:
            return Publication(chosen, spelling)
        programs = {name: m.program for name, m in new.items() if name in selection.pin or not is_telling(m)}
        if len(programs) < len(new):  # choose again before paying for a run
            passed_over |= new.keys() - programs.keys()
            continue
        fit.update(spelling.showable(programs, spelling.on_the_domain) if spelling else programs)
        passed_over |= new.keys() - fit
        if pinned := sorted(passed_over.intersection(selection.pin)):
            problem = f"the plain style would be wrong for the pinned `{pinned[0]}`, so the item has the exact style"
            warning = spec.source.message(
                new[pinned[0]].at, problem, "unpin it, for the plain style", "warning"
            )
            return replace(publication_of(decision, selection, is_plain=False), warnings=(warning,))
