"""Random specs with every form that is lowered. All take the same arguments, so they can share a batch."""

from emitters.ir import Type
from generator.imp import library
from generator.imp.sets import value_text
from tests.helpers.cli import spec_of

INT, BOOL, STR, INTS = Type.INT, Type.BOOL, Type.STR, Type.ARRAY
PAIR = Type("tuple", STR, INT)
TYPES = (
    *(INT, INT, INT, BOOL, STR, STR, INTS, PAIR),
    *(Type("array", kind) for kind in (BOOL, STR, INTS, PAIR, Type("tuple", INT, BOOL))),
    *(Type("optional", kind) for kind in (INT, BOOL, STR, INTS, PAIR)),
    Type("array", Type("optional", INT)),
    Type("tuple", INT, INT),
    Type("tuple", INTS, BOOL, Type("optional", STR)),
)
PARAMETERS = {"a": INT, "s": STR, "xs": INTS, "ps": Type("array", PAIR), "k": Type("optional", INT)}
DOMAIN = (
    r'a: -2, 0, 3, MAX; s: "", "ab a", "-12", " Q\t\"\\\u001c"; xs: [], [2, -1, 2, MIN];'
    r' ps: [], [("b", 1), ("", 0), ("b", -1)]; k: none, 1;'
)
_TEXTS = ("", "a", "b", " ", "ab", "12", "+7", "-128", "A b", "a,b,,a", "\n", "{'\"\\}", "\x7f", "\0")
_OPERATORS = ("+", "-", "*", "/", "%", "//", "%%", "<<", ">>", "&", "|", "^")


def rich_spec(chance, width):
    return spec_of(rich_text(chance, width))


def rich_text(chance, width):
    writer = _Writer(chance, width)
    functions = [writer.function(f"g{n}", None, is_recursive=n == 0) for n in range(2)]
    functions.append(writer.function("f", PARAMETERS, is_recursive=chance.random() < 0.15))
    return f"width {width};\n{''.join(functions)}domain f {{ {DOMAIN} }}\n"


def random_value(chance, kind):
    if kind.kind == "array":
        return tuple(random_value(chance, kind.element) for _ in range(chance.randint(0, 3)))
    if kind.kind == "tuple":
        return tuple(random_value(chance, part) for part in kind.parts)
    if kind.kind == "optional":
        return None if chance.random() < 0.25 else random_value(chance, kind.present)
    return chance.choice({INT: (0, 1, 1, 2, 3, -1, -7, 97, 127), BOOL: (False, True), STR: _TEXTS}[kind])


class _Writer:
    def __init__(self, chance, width):
        self.chance, self.width, self.functions, self.names = chance, width, {}, 0

    def function(self, name, parameters, is_recursive):
        pick = self.chance.choice
        parameters = parameters or {"a": INT, "q": pick(TYPES), "r": pick(TYPES)}
        self.result, self.in_view, self.fixed = pick(TYPES), dict(parameters), set()
        body = self.statements(3, 2, in_loop=False)
        if is_recursive:
            again = (
                f"{name}(a - 1, {', '.join(self.typed(kind, 1) for kind in list(parameters.values())[1:])})"
            )
            body += f"if a > 0 {{\nlet deeper = {again};\n"
            outside, self.in_view = self.in_view, {**self.in_view, "deeper": self.result}
            body += f"{self.statements(1, 1, in_loop=False)}if a %% 2 == 0 {{ return deeper; }}\n}}\n"
            self.in_view = outside
        heading = ", ".join(f"{parameter}: {kind}" for parameter, kind in parameters.items())
        bound = f" bound {self.chance.randint(3, 5)}" * is_recursive
        text = f"fn {name}({heading}) -> {self.result}{bound} {{\n{body}return {self.typed(self.result, 2)};\n}}\n"
        self.functions[name] = (tuple(parameters.values()), self.result)
        return text

    def statements(self, count, depth, in_loop):
        return "".join(self.statement(depth, in_loop) + "\n" for _ in range(count))

    def block(self, depth, in_loop, declared=()):
        outside = dict(self.in_view)
        self.in_view |= dict(declared)
        self.fixed |= set(dict(declared))
        text = self.statements(self.chance.randint(1, 2), depth - 1, in_loop)
        self.in_view = outside
        return f"{{\n{text}}}"

    def fresh(self):
        self.names += 1
        return f"v{self.names}"

    def target(self):
        name = self.chance.choice([name for name in self.in_view if name not in self.fixed])
        kind = self.in_view[name]
        if kind.kind == "array" and self.chance.random() < 0.25:
            return f"{name}[{self.index(name)}]", kind.element
        return name, kind

    def index(self, whole):
        return self.chance.choice(
            ["0", f"len({whole}) - 1", f"len({whole}) / 2", f"{self.typed(INT, 0)} %% max(len({whole}), 1)"]
            * 4
            + ["a"]
        )

    def statement(self, depth, in_loop):
        chance, kind = self.chance, self.chance.choice(TYPES)
        match chance.choice(
            ["let", "let", "assign", "assign", "swap", *["if", "each", "each", "loop"] * bool(depth)]
        ):
            case "let":
                value = self.typed(kind, 2)
                names = {
                    self.fresh(): part
                    for part in (kind.parts if kind.kind == "tuple" and chance.random() < 0.6 else [kind])
                }
                self.in_view |= names
                return f"let {_pattern(names)}: {kind} = {value};"
            case "assign":
                target, kind = self.target()
                signs = ["", "+", "-", "//", "*"] if kind is INT else ["", "+"] if kind.is_sequence else [""]
                text, (name, bracket, _) = (
                    f"{target} {chance.choice(signs)}= {self.typed(kind, 2)};",
                    target.partition("["),
                )
                return f"if len({name}) > 0 {{ {text} }}" if bracket and chance.random() < 0.8 else text
            case "swap":
                (one, first), (other, second) = self.target(), self.target()
                value = (
                    f"({other}, {one})" if first is second else self.typed(Type("tuple", first, second), 2)
                )
                return f"({one}, {other}) = {value};"
            case "if":
                ending = chance.choice(
                    [f"return {self.typed(self.result, 1)};", *["break;", "continue;"] * in_loop]
                )
                otherwise = chance.choice(
                    [f" else {{ {ending} }}", "", f" else {self.block(depth, in_loop)}"]
                )
                return f"if {self.typed(BOOL, 2)} {self.block(depth, in_loop)}{otherwise}"
            case "each":
                kind = chance.choice([kind for kind in TYPES if kind.is_sequence])
                parts = (
                    kind.element.parts
                    if kind.element.kind == "tuple" and chance.random() < 0.6
                    else [kind.element]
                )
                names = {self.fresh(): part for part in parts}
                return f"for {_pattern(names)} in {self.exact(kind, 1)} {self.block(depth, True, names)}"
        if chance.random() < 0.3:
            return f"while {self.typed(BOOL, 1)} bound 3 {self.block(depth, True)}"
        name = self.fresh()
        return f"for {name} in 0..{self.typed(INT, 1)} %% 4 {self.block(depth, True, {name: INT})}"

    def exact(self, kind, depth):
        """An expression whose type is settled without its place."""
        text = self.typed(kind, depth)
        is_settled = kind in (INT, BOOL, STR, INTS) or self.in_view.get(text) is kind
        return text if is_settled else f"(true ? {text} : {_telling(kind)})"

    def typed(self, kind, depth):
        chance = self.chance
        names = [name for name, own in self.in_view.items() if own is kind]
        if depth == 0 or chance.random() < 0.15:
            if names and chance.random() < 0.7:
                return chance.choice(names)
            text = value_text(random_value(chance, kind), kind, self.width)
            return f"({text})" if text.startswith("-") else text
        return chance.choice(list(self.forms(kind, depth - 1)))()

    def forms(self, kind, depth):
        chance, other = self.chance, self.chance.choice(TYPES)

        def of(wanted):
            return self.typed(wanted, depth)

        def exact(wanted):
            return self.exact(wanted, depth)

        def element(whole):
            text = f"{whole}[{self.index(whole)}]"
            return f"(len({whole}) > 0 ? {text} : {self.typed(kind, 0)})" if chance.random() < 0.8 else text

        yield lambda: f"({of(BOOL)} ? {of(kind)} : {of(kind)})"
        for name, (parameters, result) in self.functions.items():
            if result is kind:
                yield lambda name=name, types=parameters: f"{name}({', '.join(map(of, types))})"
        for name, own in self.in_view.items():
            if own.is_sequence and own.element is kind:
                yield lambda name=name: element(name)
            for number, part in enumerate(own.present.parts if own.present.kind == "tuple" else ()):
                if part is kind and (own.kind == "tuple" or chance.random() < 0.3):
                    yield lambda name=name, number=number: f"{name}[{number}]"
        for name, types in _builtins_for(kind, other):
            yield lambda name=name, types=types: f"{name}({', '.join(map(exact, types))})"
        if kind.is_sequence:
            yield lambda: f"({exact(kind)} + {of(kind)})"
            yield lambda: f"{exact(kind)}[{chance.choice(['', of(INT)])}:{chance.choice(['', of(INT)])}]"
        if kind.kind == "array":
            yield lambda: f"[{of(kind.element)}, {of(kind.element)}]"
        if kind.kind == "tuple":
            yield from [lambda: f"({', '.join(map(of, kind.parts))})"] * 2
        if kind.kind == "optional":
            yield lambda: of(kind.present)
        if kind is INT:
            yield from [lambda: f"({of(INT)} {chance.choice(_OPERATORS)} {of(INT)})"] * 8
            yield lambda: f"(-{of(INT)})"
            yield (
                lambda: chance.choice(["(k == none ? 0 : k + 1)", "(k + 0)"]) if "k" in self.in_view else "2"
            )
        if kind is BOOL:
            ordered, sequence = (
                chance.choice([INT, STR, PAIR]),
                chance.choice([t for t in TYPES if t.is_sequence]),
            )
            yield from [
                lambda: f"({exact(other)} {chance.choice(['==', '!='])} {of(other)})",
                lambda: f"({exact(ordered)} {chance.choice(['<', '<=', '>', '>='])} {of(ordered)})",
                lambda: f"({of(sequence.element)} in {exact(sequence)})",
                lambda: f"(!{of(BOOL)} {chance.choice(['&&', '||'])} {of(BOOL)})",
            ] * 3


def _pattern(names):
    return f"({', '.join(names)})" if len(names) > 1 else next(iter(names))


def _builtins_for(kind, other):
    for name in library.public_names():
        for overload in library.overloads(name):
            (filling,) = library.fillings([overload.result], [kind]) or [other]
            if library.filled(overload.result, filling) is kind and filling.is_ordered:
                yield name, [library.filled(pattern, filling) for pattern in overload.parameters]


def _telling(kind):
    """A literal that has just this type."""
    inside = ", ".join(map(_telling, kind.parts))
    scalars = {"int": "1", "bool": "true", "str": '"a"'}
    return {
        **scalars,
        "optional": f"(true ? {inside} : none)",
        "array": f"[{inside}]",
        "tuple": f"({inside})",
    }[kind.kind]
