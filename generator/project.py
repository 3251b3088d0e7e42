"""Finds the project that a command is run in."""

from pathlib import Path

from generator.errors import BadInput

CONFIG_FILE = "mkdocs.yml"


def find_project() -> Path:
    """The nearest folder, from the current one upward, that holds the configuration. It is relative, to
    keep messages short."""
    for depth in range(len(Path.cwd().parents) + 1):
        folder = Path(*[".."] * depth)
        if (folder / CONFIG_FILE).is_file():
            return folder
    raise BadInput(
        f"There is no {CONFIG_FILE} here or above. Go to a project, or start one with `veritem init DIR`."
    )
