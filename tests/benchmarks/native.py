"""The baseline for the engine: the same sweep of a 32-bit program without arrays, as C at -O2 on one thread."""

import subprocess

from emitters import ir
from tests.benchmarks.measure import median_run

# An outcome is an int, or a trap above the ints. Statement expressions fix the order of evaluation.
_PRELUDE = """
#include <stdio.h>
typedef long long outcome;
enum { MAX = 2147483647 };
#define TRAP(kind) return (outcome)MAX + kind
#define OP(a, op, b) ({ int left = (a); left op (b); })
#define DIV(a, b) ({ int both[2] = {(a), (b)}, n = both[0], d = both[1]; if (!d) TRAP(1); d == -1 ? -n : n / d; })
#define REM(a, b) ({ int both[2] = {(a), (b)}, n = both[0], d = both[1]; if (!d) TRAP(1); d == -1 ? 0 : n % d; })
#define CALL(call) ({ outcome got = call; if (got > MAX) return got; (int)got; })
#define ENTER(turns, bound) if (turns++ == bound) TRAP(2); if (--*fuel < 0) TRAP(3);
"""


class _Translator:
    def __init__(self, suffix):
        self.suffix = suffix

    def expression(self, node):
        match node:
            case ir.Integer() | ir.Boolean():
                return f"({node.value:d})"
            case ir.Variable():
                return f"v_{node.name}"
            case ir.Unary():
                return f"({node.operator}{self.expression(node.operand)})"
            case ir.Binary(operator=operator) if operator not in ("<<", ">>"):
                a, b = self.expression(node.left), self.expression(node.right)
                return {"/": f"DIV({a}, {b})", "%": f"REM({a}, {b})"}.get(
                    operator, f"OP({a}, {operator}, {b})"
                )
            case ir.Call() if node.name not in ir.BUILTINS:
                arguments = "".join(f", {self.expression(argument)}" for argument in node.arguments)
                return f"CALL({node.name}_{self.suffix}(fuel{arguments}))"
        raise ValueError(f"the baseline has no C for {node}")

    def statement(self, node):
        match node:
            case ir.Block():
                return "{\n" + "\n".join(map(self.statement, node.statements)) + "\n}"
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
        parameters = "".join(f", int v_{parameter.name}" for parameter in function.parameters)
        return (
            f"static inline outcome {function.name}_{self.suffix}(int *fuel{parameters}) "
            + self.statement(function.body)
        )


def _source(programs, points):
    count, entry = len(programs[0].entry.parameters), programs[0].entry_name
    parts = [_PRELUDE, f"static int in[{points}][{count}]; static outcome original[{points}];"]
    arguments = "".join(f", in[i][{n}]" for n in range(count))
    for number, program in enumerate(programs):
        parts += map(_Translator(number).function, program.functions)
        use = "differing += got != original[i]" if number else "original[i] = got"
        parts.append(
            f"__attribute__((noinline, flatten)) static int sweep_{number}(void) {{ int differing = 0;"
            f"for (int i = 0; i < {points}; i++) {{ int fuel = 100000;"
            f"outcome got = {entry}_{number}(&fuel{arguments}); {use}; }} return differing; }}"
        )
    sweeps = "".join(f'printf("%d\\n", sweep_{number}());' for number in range(len(programs)))
    parts.append(
        'int main(int argc, char **argv) { if (fread(in, sizeof in, 1, fopen(argv[1], "rb")) != 1) return 1;'
        f"{sweeps} }}"
    )
    return "\n".join(parts)


def native_sweep(programs, points, folder):
    """The run, without compiling, and how many points differ for each program after the first."""
    (folder / "sweep.c").write_text(_source(programs, len(points)))
    (folder / "points").write_bytes(b"".join(v.to_bytes(4, "little", signed=True) for p in points for v in p))
    subprocess.run(["cc", "-O2", "-fwrapv", "-w", "-o", "sweep", "sweep.c"], cwd=folder, check=True)
    done = median_run("./sweep", "points", cwd=folder)
    return done, list(map(int, done.stdout.split()))[1:]
