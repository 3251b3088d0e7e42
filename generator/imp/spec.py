"""Reads a whole spec: text in, a checked `Spec` out, or `BadInput` with every error found."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from emitters import ir
from generator.imp import limits
from generator.imp.calls import check_calls, reachable
from generator.imp.checker import TypeChecker
from generator.imp.declarations import Declarations, PublicTest
from generator.imp.diagnostics import Diagnostics, SourceFile, suggestion
from generator.imp.domains import Domain
from generator.imp.fitting import Signature, read_signature
from generator.imp.literals import Literals, parts
from generator.imp.parser import ParseTree, parse, position
from generator.imp.printer import heading_text
from generator.support.errors import BadInput
from generator.support.files import read_text

SPEC_FILE = "spec.imp"
_WIDTHS = ("8", "16", "32", "64")
_DEFAULT_WIDTH = 32


@dataclass(frozen=True)
class Spec:
    source: SourceFile
    program: ir.Program
    domain: Domain
    stability: Domain | None
    tests: tuple[PublicTest, ...]


def load_spec(path: Path) -> Spec:
    """Reads and checks the spec at `path`, which is an `.imp` file or an item's folder."""
    return parse_spec(read_source(path))


def read_source(path: Path) -> SourceFile:
    if path.is_dir():
        if not (path / SPEC_FILE).exists():
            raise BadInput(f"{path}: has no {SPEC_FILE}; name an item's folder or an .imp file")
        path /= SPEC_FILE
    return SourceFile(str(path), read_text(path, limits.MAX_FILE_BYTES))


@lru_cache(maxsize=512)  # a build reads each spec several times
def parse_spec(source: SourceFile) -> Spec:
    diagnostics = Diagnostics(source)
    top_level: list[ParseTree] = parts(parse(diagnostics))
    by_kind = defaultdict(list)
    for tree in top_level:
        by_kind[str(tree.data)].append(tree)
    for kind in ("width", "domain", "stability"):
        for repeated in by_kind[kind][1:]:
            diagnostics.add(position(repeated), f"a spec has at most one `{kind}`", "remove one of them")

    literals = Literals(_width(top_level, diagnostics), diagnostics)
    functions = _functions(by_kind["function"], literals)
    entry = _entry(by_kind["domain"], functions, diagnostics)
    declarations = Declarations(entry, functions, literals)
    domain = declarations.domain(by_kind["domain"][0], f"domain {entry.name}")
    stability = declarations.domain(by_kind["stability"][0], "stability") if by_kind["stability"] else None
    tests = tuple(map(declarations.test, by_kind["test"]))
    diagnostics.raise_if_any()
    program = ir.program_of(literals.width, reachable([entry.name], functions), entry.name)
    return Spec(source, program, domain, stability, tests)


@lru_cache(maxsize=512)
def parse_implementation(source: SourceFile, spec: Spec) -> ir.Program:
    """Parses another implementation of the spec's entry. Only its functions are read; the width is the spec's."""
    diagnostics = Diagnostics(source)
    top_level: list[ParseTree] = parts(parse(diagnostics))
    width, wanted = spec.program.width, spec.program.entry
    for tree in top_level:
        if tree.data == "width" and parts(tree)[1] != str(width):
            diagnostics.add(position(tree), f"the item's width is {width}", "remove this line")
    functions = _functions(
        [tree for tree in top_level if tree.data == "function"], Literals(width, diagnostics)
    )
    fix = f"write it as `{heading_text(wanted)}`"
    entry = functions.get(wanted.name)
    if entry is None:
        raise diagnostics.stop(ir.Position(1, 1), f"there is no function `{wanted.name}`", fix)
    if entry.signature != wanted.signature:
        diagnostics.add(entry.at, f"`{entry.name}` does not have the types of the item's entry", fix)
    diagnostics.raise_if_any()
    return ir.program_of(width, reachable([entry.name], functions), entry.name)


def _width(top_level: list[ParseTree], diagnostics: Diagnostics) -> int:
    tree = next((tree for tree in top_level if tree.data == "width"), None)
    if tree is None:
        return _DEFAULT_WIDTH
    if tree is not top_level[0]:
        diagnostics.add(position(tree), "`width` must come first", "move it above everything but comments")
    number = parts(tree)[1]
    if number in _WIDTHS:
        return int(number)
    diagnostics.add(
        position(number), f"there is no width {number[:40]}", "choose one of " + ", ".join(_WIDTHS)
    )
    return int(_WIDTHS[-1])  # every literal fits, so no further error follows from this one


def _functions(trees: list[ParseTree], literals: Literals) -> dict[str, ir.Function]:
    signatures: dict[str, Signature] = {}
    for tree in trees:
        name = parts(tree)[1]
        if name in ir.BUILTINS or name in signatures:
            what = "a built-in, and its name is reserved" if name in ir.BUILTINS else "already declared"
            literals.diagnostics.add(position(name), f"`{name}` is {what}", "choose another name")
        signatures.setdefault(str(name), read_signature(tree, {}))
    functions: dict[str, ir.Function] = {}
    for tree in trees:
        function = TypeChecker(literals, signatures).function(tree)
        functions.setdefault(function.name, function)
    check_calls(functions, literals.diagnostics)
    return functions


def _entry(
    domains: list[ParseTree], functions: dict[str, ir.Function], diagnostics: Diagnostics
) -> ir.Function:
    if not domains:
        lines = diagnostics.source.text.rstrip().split("\n")
        fix = f"add one that names the entry function: `domain {next(reversed(functions), 'f')} {{ ... }}`"
        raise diagnostics.stop(ir.Position(len(lines), len(lines[-1]) + 1), "the spec has no `domain`", fix)
    name = parts(domains[0])[1]
    if name not in functions:
        fix = suggestion(name, functions, "a domain is named after the entry function")
        raise diagnostics.stop(position(name), f"unknown function `{name}`", fix)
    return functions[name]
