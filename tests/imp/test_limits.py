import pytest

from generator.bank.checking import check_item
from generator.bank.item import Item
from generator.bank.selection import Selection
from generator.imp import limits
from generator.imp.diagnostics import SourceFile
from generator.imp.interpreter import Interpreter
from generator.imp.spec import load_spec
from generator.support.errors import BadInput
from generator.support.stopwatch import Stopwatch
from tests.helpers.cli import spec_of
from tests.imp.examples import refusal


def spec(body, others=""):
    return f"{others} fn f(a: int) -> int {{ {body} }} domain f {{ a: 1; }} stability {{ a: 1, 2; }}"


def calls(depth, body="return NEXT(a);", prefix="g"):
    chain = (
        f"fn {prefix}{n}(a: int) -> int {{ {body.replace('NEXT', f'{prefix}{n - 1}')} }}"
        for n in range(1, depth)
    )
    return f"fn {prefix}0(a: int) -> int {{ return a; }}" + "".join(chain)


def parameters(n):
    declared = ", ".join(f"p{i}: int" for i in range(n))
    return spec(f"return g({'a, ' * n});", f"fn g({declared}) -> int {{ return p0; }}")


# Each makes a spec of the given size, in which f(1) is 1.
SHAPES = {
    "MAX_EXPRESSION_DEPTH": lambda n: spec("return " + "abs(" * n + "a" + ")" * n + ";"),
    "MAX_BLOCK_DEPTH": lambda n: spec(
        "let stability = a == a;" + "if stability {" * (n - 1) + "return a;" + "}" * (n - 1) + "return a;"
    ),
    "MAX_LOOP_DEPTH": lambda n: spec(
        "".join(f"for i{i} in 0..1 {{" for i in range(n)) + "}" * n + "return a;"
    ),
    "MAX_BRANCHES": lambda n: spec("let b = a < a;" + "if b { return a; } else " * n + "{ return a; }"),
    "MAX_PARAMETERS": parameters,
    "MAX_CALL_DEPTH": lambda n: spec(f"return g{n - 2}(a);", calls(n - 1)),
}


@pytest.mark.parametrize("name", SHAPES)
def test_a_spec_at_a_limit_runs_and_one_past_it_is_refused(name):
    limit = getattr(limits, name)
    assert Interpreter(spec_of(SHAPES[name](limit)).program).run((1,)) == 1
    assert f"the limit of {limit}" in refusal(SHAPES[name](limit + 1))


@pytest.mark.slow
def test_a_spec_at_each_limit_of_shape_agrees_in_every_language(tmp_path):
    parts = [
        shape(getattr(limits, name) - (name == "MAX_CALL_DEPTH"))
        .split(" domain")[0]
        .replace("fn f(", f"fn f{n}(")
        for n, (name, shape) in enumerate(SHAPES.items())
    ]
    text = spec("return " + " | ".join(f"f{n}(a)" for n in range(len(parts))) + ";", "".join(parts))
    text = text.replace("a: 1; }", "a: 1..4; }").replace("a: 1, 2;", "a: 1..5;")
    checked = check_item(
        Item(tmp_path, SourceFile("spec.imp", text), Selection(publish=0)), False, Stopwatch()
    )
    assert checked.failure is None, str(checked.failure)


def test_the_interpreter_runs_deep_expressions_in_deep_blocks_in_deep_calls():
    depth = limits.MAX_EXPRESSION_DEPTH - 1
    blocks = limits.MAX_BLOCK_DEPTH - 1
    body = (
        "if true {" * blocks
        + "return "
        + "abs(" * depth
        + "NEXT(a)"
        + ")" * depth
        + ";"
        + "}" * blocks
        + "return a;"
    )
    text = spec(f"return g{limits.MAX_CALL_DEPTH - 2}(a);", calls(limits.MAX_CALL_DEPTH - 1, body))
    assert Interpreter(spec_of(text).program).run((1,)) == 1


def test_calls_that_double_at_each_level_are_refused():
    assert "limit of 50,000 nodes" in refusal(spec("return a;", calls(30, "return NEXT(NEXT(a));")))


def test_a_where_counts_its_calls_too():
    text = spec("return a;", calls(12, "return NEXT(NEXT(a));")).replace(
        "a: 1; }", f"a: 1; where [{'g11(a),' * 9}] == []; }}"
    )
    assert "`where`, with its calls expanded" in refusal(text)


def test_too_many_tokens_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TOKENS", 12)
    assert "limit of 12 tokens" in refusal(spec("return a;"))


def test_a_file_at_the_size_limit_is_read_and_a_larger_one_is_refused(tmp_path):
    path = tmp_path / "spec.imp"
    path.write_text(spec("return a;").ljust(limits.MAX_FILE_BYTES, "#"))
    assert load_spec(path).program.entry_name == "f"
    path.write_text(spec("return a;").ljust(limits.MAX_FILE_BYTES + 1, "#"))
    with pytest.raises(BadInput, match="limit of 1,000,000 bytes"):
        load_spec(path)


@pytest.mark.parametrize(("width", "longest"), [(8, 127), (16, 1024)])
def test_an_array_literal_is_no_longer_than_the_budget_allows(width, longest):
    assert spec_of(f"width {width};" + spec(f"return len([{'a,' * longest}]);")).program.width == width
    assert f"limit of {longest:,}" in refusal(f"width {width};" + spec(f"return len([{'a,' * longest}a]);"))


def test_branches_are_limited_in_a_whole_function_too():
    text = "fn f(a: int) -> int {" + "if a == MAX { }" * 901 + "return a; } domain f { a: 0; }"
    with pytest.raises(BadInput, match="900 branches and loops in one function"):
        spec_of(text)


@pytest.mark.parametrize(
    "shape", ["g([@])", "g(xs() + [@])", "h(append([a], @))[0]", "h(a > 0 ? [@] : [a])[0]"]
)
def test_the_interpreter_runs_the_deepest_expressions_with_conversions_at_every_level(shape):
    others = "fn g(x: [int]?) -> int? { return 1; } fn h(x: [int]?) -> [int]? { return x; }"
    others += "fn xs() -> [int] { return []; }"
    nested, deepest = "a", None
    with pytest.raises(BadInput, match="expressions"):
        for _ in range(limits.MAX_EXPRESSION_DEPTH):
            deepest = spec_of(spec(f"return {(nested := shape.replace('@', nested))};", others))
    assert Interpreter(deepest.program).run((1,)) == 1
