"""When an operation's exact result does not fit the width. Only lessons rest on this, and no verdict."""

from generator.decide.proof.terms import EXACT, Node, Term, Terms

PRODUCT_FITS = "product_fits"  # the solver's script defines it


def overflows(t: Terms, operator: str, a: Term, b: Term) -> Term:
    if not isinstance(a, Node) and not isinstance(b, Node):
        exact = EXACT[operator](a, b)
        return exact != t.wrap(exact)
    result = t.arithmetic(operator, a, b)
    match operator:
        case "bvadd":
            return t.not_(t.equal(t.less(result, a), t.less(b, 0)))
        case "bvsub":
            return t.not_(t.equal(t.less(a, result), t.less(b, 0)))
        case "bvmul":
            return t.not_(t.node(PRODUCT_FITS, a, b, is_bool=True))
        case "bvsdiv":
            return t.and_(t.equal(a, -(1 << (t.width - 1))), t.equal(b, -1))
        case "bvshl":
            return t.not_(t.equal(t.arithmetic("bvashr", result, b), a))
    return False
