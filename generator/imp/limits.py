"""What a spec may ask for. docs/reference/limits.md gives the reasons."""

MAX_FILE_BYTES = 1_000_000
MAX_TOKENS = 100_000
MAX_EXPRESSION_DEPTH = 90  # emitted Python may take two brackets a level, and CPython stops at 200
MAX_BLOCK_DEPTH = 40
MAX_LOOP_DEPTH = 18  # CPython stops at 20
MAX_BRANCHES = 300  # the targets' compilers recurse along an `else if` chain
MAX_FUNCTION_BRANCHES = 900  # deno gives up on a much longer flow of control
MAX_PARAMETERS = 64
MAX_TYPE_DEPTH = 6
MAX_TYPE_LENGTH = 300  # characters; tuples of tuples could double with each `let`
MAX_FIELDS = 12  # Rust compares and prints no longer tuple
MAX_RECURSION = 200  # CPython stops at 1,000 frames, and a guard takes one of each two
MAX_CHAINED_RECURSION = 400
MAX_RECURSIVE_NESTING = 8000  # it bounds the stack of a run
MAX_CALL_DEPTH = 50
MAX_EXPANDED_NODES = 50_000  # the budget counts loops, so calls need a bound of their own
MAX_BUFFERED_NODES = 200_000  # any node may need an array's memory at each depth

MAX_POINTS = 250_000_000
MAX_CROSS_CHECKED_POINTS = 5_000_000
MAX_TRACED_POINTS = 50_000  # hidden programs are chosen by their outcome at each point
MAX_READINGS = 100
MAX_MUTANTS = 10_000
MAX_COMPILED_NODES = 10_000_000
MAX_TEST_RUNS = 2_000_000
MAX_WORK = 2 * 10**12
MAX_CROSS_CHECKED_WORK = 10**10
RUNAWAY_SHARE = 20  # programs that loop far longer than the original may take one part in so many of either
SEALED_ALLOWANCE = 100  # times as much for mutants' loops: what an earlier release sealed cannot be edited
