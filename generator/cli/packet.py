"""`veritem packet`. What the operator is told goes to standard error, and never into a packet."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from generator.contest.packets.batch import build_batch
from generator.contest.packets.build import build
from generator.contest.packets.formats import Checks, Manifest
from generator.contest.packets.masks import read_masks
from generator.contest.packets.notices import SUMMARY_FILE
from generator.contest.packets.rails import Rail
from generator.contest.packets.unmask import table, unmask
from generator.contest.packets.verify import problems_in
from generator.contest.packets.writing import Request
from generator.errors import BadInput, CheckFailed
from generator.settings import read_settings
from generator.text import printable

_PATH = click.Path(path_type=Path)
_mapping_option = click.option(
    "--mapping", type=_PATH, metavar="FILE", required=True, help="The private file of masks and entrants."
)
_BUILD_OPTIONS = (
    click.option(
        "--rail",
        type=click.Choice([rail.value for rail in Rail], case_sensitive=False),
        required=True,
        help="What judges may see. There is no default.",
    ),
    click.option("--out", type=_PATH, metavar="DIR", required=True, help="New, empty or an earlier packet."),
    click.option("--checks", type=_PATH, metavar="FILE", help="Checks to run for the open rail's evidence."),
    click.option("--allow-weak-host", is_flag=True, help="Run them on a host without AppArmor or SELinux."),
    click.option(
        "--store",
        type=_PATH,
        metavar="DIR",
        help="Keep the content-addressed store here. Otherwise only evidence is kept, in your cache.",
    ),
)


def _build_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_BUILD_OPTIONS):
        function = option(function)
    return function


@contextmanager
def _request(
    rail: str, out: Path, checks: Path | None, allow_weak_host: bool, store: Path | None
) -> Iterator[Request]:
    from generator.publish.packet.index import index_html

    told: set[str] = set()

    def report(line: str) -> None:
        if line not in told:  # in a batch, a shared part would say the same for every entrant
            told.add(line)
            click.echo(printable(line), err=True)

    settings = read_settings(checks, Checks) if checks else None
    try:
        yield Request(Rail(rail), out, index_html, report, settings, allow_weak_host, store)
    except (BadInput, CheckFailed) as error:
        # Entrants choose their files' names, which must not steer the operator's terminal.
        lines = [*map(printable, str(error).split("\n")), "Nothing was written."]
        raise type(error)("\n".join(lines)) from None


def _described(packet: Path, manifest: Manifest) -> str:
    absent = f" Absent: {', '.join(manifest.absent)}." if manifest.absent else ""
    return f"{packet}: {len(manifest.files)} files on the {manifest.rail} rail.{absent}"


@click.group("packet")
def command() -> None:
    """Build what judges are shown, on the sealed rail or the open rail."""


@command.command("build")
@click.argument("source", type=_PATH)
@_build_options
def build_command(source: Path, **flags: Any) -> None:  # noqa: ANN401
    """Build one entrant's packet.

    SOURCE has a file or a folder for each part, such as brief.md and artifacts/.
    """
    with _request(**flags) as request:
        click.echo(_described(request.out, build(source, request)))


@command.command("batch")
@click.argument("entrants", type=_PATH)
@_mapping_option
@_build_options
def batch_command(entrants: Path, mapping: Path, **flags: Any) -> None:  # noqa: ANN401
    """Build a packet for each entrant, under a mask.

    ENTRANTS has a folder for each entrant. Parts beside those folders are shared by all.
    """
    with _request(**flags) as request:
        for mask, manifest in build_batch(entrants, mapping, request).items():
            click.echo(_described(request.out / mask, manifest))
    click.echo(
        f"Before they join, judges get only {request.out / SUMMARY_FILE}. Keep {mapping} from them.", err=True
    )


@command.command("unmask")
@click.argument("files", metavar="[FILE]...", type=_PATH, nargs=-1)
@_mapping_option
def unmask_command(files: tuple[Path, ...], mapping: Path) -> None:
    """Print judges' text or CSV with entrants in place of masks.

    Without FILE, print the table of masks. An unknown mask is left as it is, and the exit status is 1.
    """
    if (masks := read_masks(mapping)) is None:
        raise BadInput(f"{mapping}: does not exist; `veritem packet batch` writes it")
    results = [unmask(file, masks) for file in files] or [(table(masks), [])]
    for text, _ in results:
        click.echo(text.removesuffix("\n"))
    if unknown := [line for _, lines in results for line in lines]:
        raise CheckFailed("\n".join(unknown))


@command.command("verify")
@click.argument("folder", metavar="DIR", type=_PATH)
def verify_command(folder: Path) -> None:
    """Check a packet, or a batch, against its hashes and its rail."""
    if problems := problems_in(folder):
        raise CheckFailed("\n".join([f"{folder}: does not hold:", *(f"  {printable(p)}" for p in problems)]))
    click.echo(f"{folder}: every file is as it was built.")
