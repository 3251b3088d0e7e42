"""Finds the project that a command is run in, and its settings."""

from pathlib import Path

from generator.errors import BadInput

CONFIG_FILE = "mkdocs.yml"


def nearest_project() -> Path | None:
    """The nearest folder, from the current one upward, that holds the configuration. It is relative, to
    keep messages short."""
    for depth in range(len(Path.cwd().parents) + 1):
        folder = Path(*[".."] * depth)
        if (folder / CONFIG_FILE).is_file():
            return folder
    return None


def find_project() -> Path:
    if root := nearest_project():
        return root
    raise BadInput(
        f"There is no {CONFIG_FILE} here or above. Go to a project, or start one with `veritem init DIR`."
    )


def plugin_options(project: Path) -> dict[str, object]:
    """What stands under `veritem` in the configuration, read without starting the plugin."""
    from mkdocs.exceptions import MkDocsException
    from mkdocs.utils.yaml import yaml_load  # it knows `INHERIT` and `!ENV`

    try:
        with (project / CONFIG_FILE).open("rb") as file:
            plugins = yaml_load(file).get("plugins")
    except (MkDocsException, AttributeError, TypeError) as error:
        raise BadInput(f"{project / CONFIG_FILE}: is not a valid configuration: {error}") from None
    for entry in plugins if isinstance(plugins, list) else [plugins]:
        if isinstance(entry, dict) and isinstance(options := entry.get("veritem"), dict):
            return options
    return {}
