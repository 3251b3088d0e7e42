"""Small items, written into a test's folder."""

# It has mutants in every band but `undecided`, and duplicates.
CLAMP = """\
fn clamp(x: int, top: int) -> int {
  if x < 0 || top < 0 {
    return 0;
  }
  if x > top {
    return top;
  }
  return min(x, 4);
}

domain clamp { x: -3..=6; top: -2..=6; }
stability { x: -5..=9; top: -5..=9; }
test clamp(5, 3) == 3;
"""
# Of its equivalent mutants, some are proved, and some differ only on overflow.
GAP = """\
fn gap(a: int, b: int) -> int {
  if a > b {
    return abs(a - b);
  }
  return b - a;
}

domain gap { a: -3..=3; b: -3..=3; }
"""
FAILS_ITS_TEST = CLAMP.replace("== 3", "== 2")
UNSTABLE = "fn f(a: int) -> bool { return a < 5; }\ndomain f { a: 0..=2; }\nstability { a: 0..=9; }\n"


def write_item(items, name="clamp", spec=CLAMP, brief="# Clamp\n\nText.\n", settings=None):
    folder = items / name
    folder.mkdir(parents=True, exist_ok=True)
    for file, text in (("spec.imp", spec), ("brief.md", brief), ("item.yml", settings)):
        if text is not None:
            (folder / file).write_text(text, encoding="utf-8")
    return folder
