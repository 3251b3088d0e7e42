"""Text to a parse tree, with Lark.

Tokens are fed one at a time. After a syntax error the parser goes back to the end of the last whole
statement and skips the broken one, so that one pass reports the errors of many statements.
"""

import os
import sys
from collections.abc import Sequence
from functools import cache
from itertools import islice
from pathlib import Path

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from emitters.ir import COMPARISONS, Position
from generator.imp import limits
from generator.imp.characters import plain_text
from generator.imp.diagnostics import Diagnostics, suggestion

ParseTree = Tree[Token]
KEYWORDS = (
    *("let", "if", "else", "for", "in", "while", "bound", "break", "continue", "return"),
    *("fn", "int", "bool", "true", "false", "MIN", "MAX"),
)
_TOP_LEVEL = ("fn", "domain", "stability", "test", "width")
_MOST_SYNTAX_ERRORS = 50
_FROM_OTHER_LANGUAGES = {
    "and": "write `&&`",
    "or": "write `||`",
    "not": "write `!`",
    "elif": "write `else if`",
    "mut": "leave out `mut`: every `let` can be assigned",
    "var": "write `let`",
    "const": "write `let`, inside a function",
    "def": "write `fn`",
    "function": "write `fn`",
}


@cache
def _lark() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", cache=_table_cache())


def _table_cache() -> str | bool:
    """Building the parse tables takes longer than deciding a small item. Lark rebuilds a stale or damaged
    file. Its own default is a pickle in the shared temporary folder, which another user could plant."""
    try:
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "veritem")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        return False
    return str(folder / f"grammar-{sys.implementation.cache_tag}")


def position(part: ParseTree | Token) -> Position:
    """Where the first kept token of `part` stands."""
    while isinstance(part, Tree):
        part = next(child for child in part.children if child is not None)
    return Position(part.line or 1, part.column or 1)


def parse(diagnostics: Diagnostics) -> ParseTree:
    """Raises on a syntax error. Stray characters stay in `diagnostics`, for the checker to add to."""
    tokens = _tokens(diagnostics)
    parser = _lark().parse_interactive("")
    checkpoint = parser.copy(deepcopy_values=False)
    index = statement_start = errors = 0
    while index < len(tokens) and errors < _MOST_SYNTAX_ERRORS:
        token = tokens[index]
        try:
            tree: ParseTree = parser.feed_token(token)
            index += 1
        except UnexpectedToken:
            errors += 1
            expected = parser.accepts()
            if "SEMICOLON" in expected and _ends_statement(tokens[index - 1], token):
                diagnostics.add(_end_of(tokens[index - 1]), "missing `;`", "end this line with `;`")
                parser.feed_token(Token.new_borrow_pos("SEMICOLON", ";", token))
            else:
                diagnostics.add(position(token), *_explain(tokens[statement_start:index], token, expected))
                parser = checkpoint
                index = _after_statement(tokens, index, index == statement_start)
        else:
            if token.type not in ("SEMICOLON", "LBRACE", "RBRACE"):
                continue
        checkpoint, statement_start = parser.copy(deepcopy_values=False), index
    if errors:
        raise diagnostics.error()
    _check_depth(tree, diagnostics)
    return tree


def _tokens(diagnostics: Diagnostics) -> list[Token]:
    try:
        tokens = list(islice(_lark().lex(plain_text(diagnostics)), limits.MAX_TOKENS + 1))
    except UnexpectedCharacters as error:
        at = Position(error.line, error.column)
        raise diagnostics.stop(at, f"unexpected `{error.char}`", "remove it") from None
    if len(tokens) > limits.MAX_TOKENS:
        problem = f"the spec is longer than the limit of {limits.MAX_TOKENS:,} tokens"
        raise diagnostics.stop(position(tokens[-1]), problem, "split it into several items")
    end = _end_of(tokens[-1]) if tokens else Position(1, 1)
    return [*tokens, Token("$END", "", line=end.line, column=end.column)]


def _end_of(token: Token) -> Position:
    return Position(token.end_line or 1, token.end_column or 1)


def _ends_statement(last: Token, following: Token) -> bool:
    return following.type in ("RBRACE", "$END") or following.line != last.line


def _after_statement(tokens: Sequence[Token], index: int, at_start: bool) -> int:
    """Where reading goes on after an error at `index`."""
    if at_start and tokens[index] == "}":
        return index + 1
    depth = 0
    for here in range(index, len(tokens) - 1):
        token = tokens[here]
        depth += (token == "{") - (token == "}")
        if depth < 0:
            return here
        if depth == 0 and (token == ";" or (token == "}" and tokens[here + 1] != "else")):
            # What is still open at the end of the file may be a result of the skipping.
            return here + 1 if here + 2 < len(tokens) else len(tokens)
    return len(tokens)


def _explain(before: Sequence[Token], token: Token, expected: set[str]) -> tuple[str, str]:
    """`before` is the statement up to the token that does not fit."""
    found = "the end of the file" if token.type == "$END" else f"`{token[:40]}`"
    last = before[-1] if before else ""
    needs_name = "NAME" in expected and (last in ("let", "fn", "for") or "NUMBER" not in expected)
    if token in KEYWORDS and needs_name and (before or token != "fn"):
        return f"{found} is a reserved name", "choose another name"
    fix = _likely_fix(before, token, expected) or _choices(expected)
    return f"unexpected {found}", fix


def _likely_fix(before: Sequence[Token], token: Token, expected: set[str]) -> str | None:
    first, last = (before[0], before[-1]) if before else ("", "")
    if "FN" in expected:
        foreign = _FROM_OTHER_LANGUAGES.get(token) if token != "}" else "remove it: nothing is open here"
        return foreign or suggestion(
            token, _TOP_LEVEL, "the top level holds `" + "`, `".join(_TOP_LEVEL) + "`"
        )
    if "RBRACE" in expected and (token == "fn" or token.type == "$END"):
        return "close the block before it with `}`"
    if first in ("domain", "stability", "test") and len(before) == 1 and "EQUAL" in expected:
        return "close the function before it with `}`"
    for word in (token, last):
        if word in _FROM_OTHER_LANGUAGES:
            return _FROM_OTHER_LANGUAGES[word]
    if "BOUND" in expected and token == "{":
        return "every `while` needs a bound: `while condition bound 10 {`"
    if token in COMPARISONS and "AND" in expected:
        return "comparisons do not chain: write `a < b && b < c`"
    if token == "=" and "EQ" in expected:
        return "compare with `==`"
    if token == "..=" and first == "for":
        return "`for` excludes its end: write `a..b + 1`"
    if len(before) == 1 and "EQUAL" in expected:
        if first == "let" or token == "(":
            return None if first == "let" else "a call is no statement; keep its value: `x = f(...);`"
        if token.type in ("PLUS", "MINUS", "STAR", "SLASH", "PERCENT", "PIPE", "CARET", "AMPERSAND"):
            return f"write it out: `{first} = {first} {token} ...;`"
        return suggestion(first, KEYWORDS, "") or None
    if first == "let" and token == ":":
        return "leave out the type: a `let` takes its value's"
    if "INT" in expected:
        return "the types are `int`, `bool` and `[int]`"
    return None


def _choices(expected: set[str]) -> str:
    if "NOT" in expected and "IF" not in expected:
        return "an expression belongs here"
    if "IF" in expected and "LET" in expected:
        return "a statement or `}` belongs here"
    words = {"NAME": "a name", "NUMBER": "a number", "CHARACTER": "a character", "$END": "the end"}
    hidden = {"WIDTH", "DOMAIN", "STABILITY", "TEST", "ARRAYS", "SORTED", "RAMP", "OF", "TRAP", "WHERE"}
    shown = expected - hidden if "NAME" in expected else expected
    if "OR" in shown:  # after an operand every operator fits, and none is the likely fix
        shown = shown & {"SEMICOLON", "RPAR", "RSQB", "COMMA", "LBRACE", "UPTO", "BOUND", "COLON"}
    return "expected " + " or ".join(
        sorted(words.get(name) or f"`{_lark().get_terminal(name).pattern.value}`" for name in shown)
    )


def _check_depth(tree: ParseTree, diagnostics: Diagnostics) -> None:
    """Without recursion, because every later stage recurses."""
    kinds = (
        ("expressions", limits.MAX_EXPRESSION_DEPTH, ("binary", "unary", "array", "call", "index", "slice")),
        ("blocks", limits.MAX_BLOCK_DEPTH, ("block",)),
        ("loops", limits.MAX_LOOP_DEPTH, ("for_", "while_")),
    )
    for what, limit, rules in kinds:
        pending = [(tree, 0)]
        while pending:
            node, depth = pending.pop()
            depth += node.data in rules
            if depth > limit:
                fix = "move a part into a `let` or a function of its own"
                raise diagnostics.stop(position(node), f"{what} nest deeper than the limit of {limit}", fix)
            pending.extend((child, depth) for child in node.children if isinstance(child, Tree))
