"""The baseline for the engine: the same sweep of a 32-bit program, as C at -O2 on one thread.

An array is a pointer and a length. Nothing is allocated, a slice copies nothing, an argument is copied only if
the callee assigns to it, and an array that is added to grows in place. Text is lowered to arrays, as in the engine.
"""

import re
import subprocess
from array import array

from emitters import ir
from generator.imp.lowering import lower
from generator.targets.toolchains import point_lines
from tests.benchmarks.measure import median_run

# An outcome is an int, or a trap above the ints; where it is an array, a trap is a negative length.
# Statement expressions fix the order of evaluation.
_PRELUDE = """
#include <stdio.h>
typedef long long outcome;
enum { MAX = 2147483647 };
typedef struct { int *at; int length; } view;
#define TRAP(kind) return FAILED(kind)
#define OP(a, op, b) ({ int left = (a); left op (b); })
#define DIV(a, b) ({ int both[2] = {(a), (b)}, n = both[0], d = both[1]; if (!d) TRAP(1); d == -1 ? -n : n / d; })
#define REM(a, b) ({ int both[2] = {(a), (b)}, n = both[0], d = both[1]; if (!d) TRAP(1); d == -1 ? 0 : n % d; })
#define CALL(call) ({ outcome got = call; if (got > MAX) TRAP(got - MAX); (int)got; })
#define CALL_VIEW(call) ({ view got = call; if (got.length < 0) TRAP(-got.length); got; })
#define SPEND if (--*fuel < 0) TRAP(3);
#define ENTER(turns, bound) if (turns++ == bound) TRAP(2); SPEND
#define AT(xs, i) (*({ struct { view v; unsigned n; } in = {(xs), (i)}; \\
                      if (in.n >= in.v.length) TRAP(4); in.v.at + in.n; }))
static inline int min(int a, int b) { return a < b ? a : b; }
static inline int max(int a, int b) { return a > b ? a : b; }
static inline view slice(view xs, int start, int end) {
  start = max(start, 0), end = min(end, xs.length);
  return end > start ? (view){xs.at + start, end - start} : (view){xs.at, 0};
}
static inline view copy(view xs, int *to) {
  if (xs.at != to) for (int i = 0; i < xs.length; i++) to[i] = xs.at[i];
  return (view){to, xs.length};
}
#define CONCAT(a, b, to) ({ view both[2] = {(a), (b)}; if (both[0].length + both[1].length > 1024) TRAP(3); \\
  copy(both[0], to); copy(both[1], to + both[0].length); (view){to, both[0].length + both[1].length}; })
static inline int same(view xs, view ys) {
  if (xs.length != ys.length) return 0;
  for (int i = 0; i < xs.length; i++) if (xs.at[i] != ys.at[i]) return 0;
  return 1;
}
"""


class _Translator:
    def __init__(self, suffix):
        self.suffix, self.spend, self.buffers = suffix, "", 0

    def name(self, function):
        return re.sub(r"\W", "_", f"f_{function}_{self.suffix}")

    def buffer(self, length=1024):
        self.buffers += 1
        return f"static int b{self.buffers}[{length}];", f"b{self.buffers}"

    def expression(self, node):
        match node:
            case ir.Integer() | ir.Boolean():
                return f"({node.value:d})"
            case ir.Variable():
                return f"v_{node.name}"
            case ir.Unary():
                return f"({node.operator}{self.expression(node.operand)})"
            case ir.Binary(operator=operator) if operator not in ("<<", ">>") and not _is_array(node.left):
                a, b = self.expression(node.left), self.expression(node.right)
                return {"/": f"DIV({a}, {b})", "%": f"REM({a}, {b})"}.get(
                    operator, f"OP({a}, {operator}, {b})"
                )
            case ir.Binary(operator="==" | "!="):
                return f"(same({', '.join(map(self.expression, node.children))}) {node.operator} 1)"
            case ir.Conditional():
                return "({} ? {} : {})".format(*map(self.expression, node.children))
            case ir.Call(name="abs"):
                return f"__builtin_abs({self.expression(node.arguments[0])})"
            case ir.Call(name="concat"):
                declared, to = self.buffer()
                return f"({{ {declared} CONCAT({', '.join(map(self.expression, node.arguments))}, {to}); }})"
            case ir.Call() if node.name not in ir.BUILTINS:
                arguments = "".join(f", {self.expression(argument)}" for argument in node.arguments)
                return f"CALL{'_VIEW' * _is_array(node)}({self.name(node.name)}(fuel{arguments}))"
            case ir.Call(name="len"):
                return f"{self.expression(node.arguments[0])}.length"
            case ir.Call(name="min" | "max"):
                return f"{node.name}({', '.join(map(self.expression, node.arguments))})"
            case ir.Array():
                declared, to = self.buffer(len(node.elements))
                stores = "".join(f"{to}[{n}] = {self.expression(e)};" for n, e in enumerate(node.elements))
                return f"({{ {declared} {stores} (view){{{to}, {len(node.elements)}}}; }})"
            case ir.Index():
                return f"AT({self.expression(node.array)}, {self.expression(node.index)})"
            case ir.Slice():
                start = self.expression(node.start) if node.start else "0"
                end = self.expression(node.end) if node.end else "MAX"
                return f"slice({self.expression(node.array)}, {start}, {end})"
        raise ValueError(f"the baseline has no C for {node}")

    def statement(self, node):
        match node:
            case ir.Block():
                return "{\n" + "\n".join(map(self.statement, node.statements)) + "\n}"
            case ir.Assign(value=ir.Call(name="append", arguments=(xs, element))):
                name = node.name
                return (
                    f"{{ view xs = {self.expression(xs)}; int last = {self.expression(element)};"
                    f"if (xs.length == 1024) TRAP(3);"
                    f"v_{name} = copy(xs, b_{name}); b_{name}[v_{name}.length++] = last; }}"
                )
            case ir.Assign(value=ir.Call(name="concat", arguments=(ir.Variable(name=node.name), more))):
                return f"v_{node.name} = CONCAT(v_{node.name}, {self.expression(more)}, b_{node.name});"
            case ir.Break():
                return "break;"
            case ir.Let() | ir.Assign() if _is_array(node.value):
                declared = f"static int b_{node.name}[1024]; view " * isinstance(node, ir.Let)
                return f"{declared}v_{node.name} = copy({self.expression(node.value)}, b_{node.name});"
            case ir.Store():
                index, value = self.expression(node.index), self.expression(node.value)
                return f"{{ int index = {index}, value = {value}; AT(v_{node.name}, index) = value; }}"
            case ir.For():
                i, start, end = f"v_{node.name}", self.expression(node.start), self.expression(node.end)
                body = f"{{ {self.spend} {self.statement(node.body)} }}"
                return f"for (int {i} = {start}, end = {end}; {i} < end; {i}++) {body}"
            case ir.Let() | ir.Assign():
                return f"{'int ' * isinstance(node, ir.Let)}v_{node.name} = {self.expression(node.value)};"
            case ir.Return():
                return f"return {self.expression(node.value)};"
            case ir.If():
                arms = [
                    f"if ({self.expression(b.condition)}) {self.statement(b.body)}" for b in node.branches
                ]
                return " else ".join(arms + ([self.statement(node.otherwise)] if node.otherwise else []))
            case ir.While():
                body = f"{{ ENTER(turns, {node.bound}) {self.statement(node.body)} }}"
                return f"for (int turns = 0; {self.expression(node.condition)};) {body}"
        raise ValueError(f"the baseline has no C for {node}")

    def function(self, function):
        """Its buffers are static, so a result must be used before the next call. The counts would show a slip."""
        parameters = "".join(f", {'view' if _is_array(p) else 'int'} v_{p.name}" for p in function.parameters)
        copies = "".join(
            f"static int b_{p.name}[1024]; v_{p.name} = copy(v_{p.name}, b_{p.name});"
            for p in function.parameters
            if _is_array(p) and p.name in ir.assigned_names(function)
        )
        self.spend = "SPEND" * (not function.is_builtin)
        gives_array = function.result is ir.Type.ARRAY
        kind, failed = ("view", "(view){0, -(kind)}") if gives_array else ("outcome", "(outcome)MAX + (kind)")
        return (
            f"#undef FAILED\n#define FAILED(kind) {failed}\n"
            f"static inline {kind} {self.name(function.name)}(int *fuel{parameters}) "
            f"{{ {copies} {self.statement(function.body)} }}"
        )


def _is_array(node):
    return node.type is ir.Type.ARRAY


def _source(programs, points, numbers):
    """The input is `numbers` ints: each point's arguments in turn, with an array's length before its elements."""
    entry = programs[0].entry
    kind, keep, differs = "outcome", "original[i] = got", "got != original[i]"
    if entry.result is ir.Type.ARRAY:
        kind, differs = "view", "!same(got, original[i])"
        keep = "original[i] = copy(got, unused); unused += max(got.length, 0)"
    parts = [
        _PRELUDE,
        f"static int in[{numbers}], kept[{2 * numbers}], *unused = kept; static {kind} original[{points}];",
    ]
    reads = "".join(
        f"view a{n} = {{next + 1, *next}}; next += 1 + *next;" if _is_array(p) else f"int a{n} = *next++;"
        for n, p in enumerate(entry.parameters)
    )
    arguments = "".join(f", a{n}" for n in range(len(entry.parameters)))
    for number, program in enumerate(programs):
        parts += map(_Translator(number).function, program.functions)
        use = f"differing += {differs}" if number else keep
        parts.append(
            f"__attribute__((noinline, flatten)) static int sweep_{number}(void) {{ int differing = 0, *next = in;"
            f"for (int i = 0; i < {points}; i++) {{ int fuel = 100000; {reads}"
            f"{kind} got = {_Translator(number).name(entry.name)}(&fuel{arguments}); {use}; }} return differing; }}"
        )
    sweeps = "".join(f'printf("%d\\n", sweep_{number}());' for number in range(len(programs)))
    parts.append(
        'int main(int argc, char **argv) { if (fread(in, sizeof in, 1, fopen(argv[1], "rb")) != 1) return 1;'
        f"{sweeps} }}"
    )
    return "\n".join(parts)


def native_sweep(programs, points, folder):
    """The run, without compiling, and how many points differ for each program after the first."""
    numbers = array("i", map(int, point_lines(points, programs[0].entry.signature[0]).split()))
    (folder / "sweep.c").write_text(_source(list(map(lower, programs)), len(points), len(numbers)))
    (folder / "points").write_bytes(numbers.tobytes())
    subprocess.run(["cc", "-O2", "-fwrapv", "-w", "-o", "sweep", "sweep.c"], cwd=folder, check=True)
    done = median_run("./sweep", "points", cwd=folder)
    return done, list(map(int, done.stdout.split()))[1:]
