"""The target languages: for each, a function from a width to its syntax table."""

from collections.abc import Callable

from emitters.languages import python, rust, typescript
from emitters.syntax import Syntax

LANGUAGES: dict[str, Callable[[int], Syntax]] = {
    "python": python.syntax,
    "typescript": typescript.syntax,
    "rust": rust.syntax,
}
