"""IMP's words. The built-ins, which are reserved too, are in `emitters.ir`."""

KEYWORDS = (
    *("let", "if", "else", "for", "in", "while", "bound", "break", "continue", "return"),
    *("fn", "int", "bool", "true", "false", "MIN", "MAX"),
)
# These have a meaning in some places, and are legal names everywhere.
CONTEXTUAL_WORDS = ("width", "domain", "stability", "test", "where", "arrays", "sorted", "ramp", "of", "trap")
