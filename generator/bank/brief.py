"""Reads an item's brief, without the notes that a Markdown preview would hide from its author."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import compress, pairwise
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.front_matter import front_matter_plugin

from generator.support.errors import BadInput
from generator.support.files import read_text

BRIEF_FILE = "brief.md"
MAX_BRIEF_BYTES = 1_000_000
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1f\x7f]")  # such as a terminal's colour codes, which hide a heading
_UNSPACED_HEADING = re.compile(r"\s*#+[^#\s]")
_WITHHELD = re.compile(r"[*_\s]*withheld(?![a-z])", re.IGNORECASE)
_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)
_remembered = lru_cache(maxsize=1024)  # a build reads each brief several times, and a preview at each edit


@dataclass(frozen=True)
class Brief:
    title: str  # plain text
    body: str  # Markdown
    written: str = field(default="", compare=False)  # the whole file; never published


def read_brief(folder: Path) -> Brief:
    path = folder / BRIEF_FILE
    if not path.exists():
        raise BadInput(f"{folder}: has no {BRIEF_FILE}; write one that starts with the title, as `# Title`")
    text = read_text(path, MAX_BRIEF_BYTES).replace("#\u00a0", "# ")
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise BadInput(f"{path}:{line}: holds the control character U+{ord(control.group()):04X}; remove it")
    shown = _without_notes(text)
    if _UNSPACED_HEADING.match(shown):  # it is no heading, so a later one would become the title
        raise BadInput(f"{path}: its first line is not a heading; put a space after the `#`, as `# Title`")
    title, body = title_and_body(shown)
    if not title:
        raise BadInput(f"{path}: has no title; start it with a heading, as `# Title`")
    return Brief(title, body, text)


@_remembered
def title_and_body(text: str) -> tuple[str, str]:
    """Splits a brief into its first heading, as plain text (empty if there is none), and all the other lines."""
    tokens = MarkdownIt("commonmark", {"html": False}).parse(text)
    heading = next((n for n, token in enumerate(tokens) if token.type == "heading_open"), None)
    if heading is None:
        return "", text
    words = tokens[heading + 1].children or []
    title = " ".join("".join(" " if w.type.endswith("break") else w.content for w in words).split())
    first, after = tokens[heading].map or (0, 0)
    lines = text.split("\n")
    return title, "\n".join(lines[:first] + lines[after:]).strip("\n") + "\n"


@_remembered
def split_withheld(body: str) -> tuple[str, str]:
    """Splits a brief into what a sealed paper shows, and its sections that are headed "Withheld"."""
    tokens, lines = MarkdownIt("commonmark", {"html": False}).parse(body), body.split("\n")
    level, withheld = "", [False] * len(lines)
    for heading, words in pairwise(tokens):
        if heading.type == "heading_open" and heading.map and (not level or heading.tag <= level):
            level = heading.tag if _WITHHELD.match(words.content) else ""
            withheld[heading.map[0] :] = [bool(level)] * (len(lines) - heading.map[0])
    if not any(withheld):
        return body, ""
    shown = "\n".join(line for line, hidden in zip(lines, withheld, strict=True) if not hidden)
    return shown.rstrip("\n") + "\n", "\n".join(compress(lines, withheld))


@_remembered
def _without_notes(text: str) -> str:
    """Drops front matter, HTML comments, and link definitions that no link uses."""
    text = text.lstrip() if text.lstrip().startswith("---") else text
    found: dict[str, Any] = {}
    parser = MarkdownIt("commonmark", {"store_labels": True}).enable("table").use(front_matter_plugin)
    nodes = list(SyntaxTreeNode(parser.parse(text, found)).walk(include_self=False))
    used = {node.meta.get("label") for node in nodes}
    unused = [link for label, link in found.get("references", {}).items() if label not in used]
    spans = [link["map"] for link in (*unused, *found.get("duplicate_refs", ()))]
    spans += [node.map for node in nodes if node.type == "front_matter"]
    dropped = {line for span in spans for line in range(*span)}
    text = "\n".join(line for number, line in enumerate(text.split("\n")) if number not in dropped)
    for comment in _comments(nodes):
        text = re.sub(comment, "", text, count=1)
    return text


def _comments(nodes: list[SyntaxTreeNode]) -> Iterator[str]:
    """Yields a regex for each HTML comment. The parser strips indents and quote marks from its later lines."""
    for node in nodes:
        if node.type in ("html_block", "html_inline"):
            for comment in _COMMENT.finditer(node.content):
                yield r"\n[ \t>]*".join(re.escape(line.lstrip()) for line in comment[0].split("\n"))
