"""Writes a formula as SMT-LIB, which Z3 reads much faster than its Python API builds terms."""

from collections.abc import Callable

from emitters.ir import int_range
from generator.decide.proof.terms import CELL, EXACT, PRODUCT_FITS, Node, Term


def in_bits(formula: Node, width: int) -> str:
    """Writes the formula exactly, over bit-vectors."""
    word, wide = f"(_ BitVec {width})", f"(_ sign_extend {width})"
    fits = f"(= (bvmul ({wide} a) ({wide} b)) ({wide} (bvmul a b)))"
    prelude = f"(define-fun {PRODUCT_FITS} ((a {word}) (b {word})) Bool {fits})"
    nodes = nodes_under(formula)
    return _script(nodes, prelude, word, lambda n: f"(_ bv{n % (1 << width)} {width})", lambda n: n.operator)


def in_integers(formula: Node, width: int) -> tuple[str, bool]:
    """Writes the formula over integers, which Z3 often settles far sooner, and says whether that is exact.

    Order, sums, and products and quotients by a constant keep their meaning, wrapping included. Any other
    operation may be any function that is right in the easiest cases: the script then holds wherever the formula
    does and more, so it can only rule out.
    """
    (low, high), whole = int_range(width), 1 << width
    least = _integer(low)
    meanings = {
        "add": "(once (+ a b))",
        "sub": "(once (- a b))",
        "mul": f"(- (mod (+ (* a b) {-low}) {whole}) {-low})",
        "sdiv": "(once (ite (< a 0) (- (div (- a) b)) (div a b)))",
        "srem": "(ite (< a 0) (- (mod (- a) b)) (mod a b))",
    }
    loose = {
        "mul": "(ite (or (= a 0) (= b 0)) 0 (ite (= a 1) b (ite (= b 1) a (any_bvmul a b))))",
        "sdiv": "(let ((q (quotient (abs a) (abs b)))) (once (ite (= (< a 0) (< b 0)) q (- q))))",
        "srem": "(let ((r (remainder (abs a) (abs b)))) (ite (< a 0) (- r) r))",
    }
    prelude = [
        f"(define-fun once ((a Int)) Int (ite (> a {high}) (- a {whole}) (ite (< a {least}) (+ a {whole}) a)))",
        f"(declare-fun {PRODUCT_FITS} (Int Int) Bool)",
        *(f"(define-fun exact_bv{name} ((a Int) (b Int)) Int {text})" for name, text in meanings.items()),
        *(f"(declare-fun any_{operator} (Int Int) Int)" for operator in EXACT),
        "(define-fun within ((a Int) (low Int) (high Int)) Int (ite (<= low a high) a low))",
        "(define-fun quotient ((a Int) (b Int)) Int"
        " (ite (= b 1) a (ite (< a b) 0 (ite (< a (+ b b)) 1 (within (any_bvsdiv a b) 0 a)))))",
        "(define-fun remainder ((a Int) (b Int)) Int (ite (< a b) a (within (any_bvsrem a b) 0 (- b 1))))",
        *(f"(define-fun loose_bv{name} ((a Int) (b Int)) Int {text})" for name, text in loose.items()),
    ]

    def operator(node: Node) -> str:
        if node.operator not in EXACT:
            return "<" if node.operator == "bvslt" else node.operator
        a, b = node.operands
        by_a_constant = not isinstance(b, Node) and b != 0
        linear = {
            "bvadd": True,
            "bvsub": True,
            "bvmul": by_a_constant or not isinstance(a, Node),
            "bvsdiv": by_a_constant,
            "bvsrem": by_a_constant,
        }
        kind = "any" if node.operator not in linear else "exact" if linear[node.operator] else "loose"
        return f"{kind}_{node.operator}"

    nodes = nodes_under(formula)
    inputs = (node.operator for node in nodes if not node.operands and not node.is_bool)
    ranges = "".join(f"(assert (<= {least} {name} {high}))" for name in inputs)
    exact = not any(operator(node).startswith(("any_", "loose_", PRODUCT_FITS)) for node in nodes)
    return _script(nodes, "".join(prelude), "Int", _integer, operator) + ranges, exact


def _integer(value: int) -> str:
    return str(value) if value >= 0 else f"(- {-value})"


def nodes_under(root: Node) -> list[Node]:
    """Lists the nodes that `root` depends on, operands first and `root` last."""
    found, pending = {root}, [root]
    while pending:
        for operand in pending.pop().operands:
            if isinstance(operand, Node) and operand not in found:
                found.add(operand)
                pending.append(operand)
    return sorted(found, key=lambda node: node.number)


def _script(
    nodes: list[Node],
    prelude: str,
    sort: str,
    constant: Callable[[int], str],
    operator: Callable[[Node], str],
) -> str:
    def text(term: Term) -> str:
        if isinstance(term, Node):
            return f"t{term.number}" if term.operands else term.operator
        return constant(term)

    inputs = (
        f"(declare-const {n.operator} {'Bool' if n.is_bool else sort})" for n in nodes if not n.operands
    )
    cells = dict.fromkeys(
        f"(declare-fun {n.operator} ({sort}) {sort})" for n in nodes if n.operator.startswith(CELL)
    )
    lets = [
        f"(let (({text(n)} ({operator(n)} {' '.join(map(text, n.operands))})))" for n in nodes if n.operands
    ]
    return "".join([prelude, *inputs, *cells, "(assert ", *lets, f" {text(nodes[-1])})", ")" * len(lets)])
