"""Inputs that the tests of the rules and of the page share."""

from pathlib import Path

# The tests keep rules of their own, with every figure unlike the prize's, so that an organiser
# can add a record without breaking them, and a figure written into the code shows up.
EXAMPLE_RULES = Path(__file__).with_name("example_rules.yml")

SPELLINGS = [
    "99420425",
    "099420425",
    "99,420,425",
    "99 420 425",
    "99\u00a0420\u00a0425",
    "99\u202f420\u202f425",
    "99_420_425",
    "99'420'425",
    "99\u2019420\u2019425",
    "99.420.425",
    "9,94,20,425",
    "  99,420,425\t",
]

# What was typed, and words that its error must hold.
UNREADABLE = [
    ("99.5", "could be a decimal point"),
    ("99.420", "could be a decimal point"),
    ("99,5", "groups of three digits"),
    ("0,500", "groups of three digits"),
    ("99,420,42", "groups of three digits"),
    ("99,420.425", "one kind of separator"),
    ("99 420,425", "one kind of separator"),
    ("-5", "no sign or unit"),
    ("99 MB", "no sign or unit"),
    ("9.9e7", "no sign or unit"),
    ("10⁹", "no sign or unit"),
    ("0x10", "no sign or unit"),
    ("1" * 19, "more than 18 digits"),
]


def edited_rules(folder, *replacements):
    """A copy of the example rules with each (old, new) pair applied."""
    text = EXAMPLE_RULES.read_text(encoding="utf-8")
    for old, new in replacements:
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    path = folder / "rules.yml"
    path.write_text(text, encoding="utf-8")
    return path
