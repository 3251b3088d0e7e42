"""Reads an item's brief."""

import re
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

from generator.errors import BadInput
from generator.files import read_text

BRIEF_FILE = "brief.md"
MAX_BRIEF_BYTES = 1_000_000
# Editors add it, and Markdown would take its last line for a heading.
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n[\w-]+:.*\n(?:.*\n)*?---[ \t]*$", re.MULTILINE)
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1f\x7f]")  # such as a terminal's colour codes, which hide a heading
_UNSPACED_HEADING = re.compile(r"\s*#+[^#\s]")


@dataclass(frozen=True)
class Brief:
    title: str  # plain text
    body: str  # Markdown


def read_brief(folder: Path) -> Brief:
    path = folder / BRIEF_FILE
    if not path.exists():
        raise BadInput(f"{folder}: has no {BRIEF_FILE}; write one that starts with the title, as `# Title`")
    text = read_text(path, MAX_BRIEF_BYTES).replace("#\u00a0", "# ")
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise BadInput(f"{path}:{line}: holds the control character U+{ord(control.group()):04X}; remove it")
    text = _FRONT_MATTER.sub("", text)
    if _UNSPACED_HEADING.match(text):  # it is no heading, so a later one would become the title
        raise BadInput(f"{path}: its first line is not a heading; put a space after the `#`, as `# Title`")
    tokens = MarkdownIt("commonmark", {"html": False}).parse(text)
    heading = next((n for n, token in enumerate(tokens) if token.type == "heading_open"), None)
    words = [] if heading is None else tokens[heading + 1].children or []
    title = " ".join("".join(" " if w.type.endswith("break") else w.content for w in words).split())
    if heading is None or not title:
        raise BadInput(f"{path}: has no title; start it with a heading, as `# Title`")
    first, after = tokens[heading].map or (0, 0)
    lines = text.split("\n")
    return Brief(title, "\n".join(lines[:first] + lines[after:]).strip("\n") + "\n")
