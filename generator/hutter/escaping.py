"""Makes an entrant's text safe to show, in a terminal or on a page."""

_LONGEST_SHOWN = 200


def visible(text: str) -> str:
    """Spells out control characters, with which an entrant could hide or reverse the text around theirs."""
    return "".join(c if c.isprintable() else f"<U+{ord(c):04X}>" for c in text)


def shown(text: str) -> str:
    """Short enough for one line of a message."""
    return visible(text[:_LONGEST_SHOWN])
