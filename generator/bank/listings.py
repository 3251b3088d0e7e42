"""The code that a program emits, with no compiler to run it."""

from emitters import ir
from emitters.emitter import emit
from emitters.languages import LANGUAGES
from generator.bank.records import Listing


def listings_of(program: ir.Program) -> tuple[Listing, ...]:
    syntaxes = [syntax(program.width) for syntax in LANGUAGES.values()]
    return tuple(
        Listing(
            language=syntax.name,
            label=syntax.label,
            extension=syntax.extension,
            code=(emitted := emit(program, syntax)).code,
            helpers=emitted.helpers,
            spec_lines=emitted.spec_lines,
        )
        for syntax in syntaxes
    )
