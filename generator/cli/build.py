"""`veritem build`."""

import time
from pathlib import Path

import click

from generator.project import find_project


@click.command()
@click.option(
    "--site-dir",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="Where to write the site, instead of the site_dir of mkdocs.yml. "
    "It must be new, empty, or a site that Veritem built.",
)
def command(site_dir: Path | None) -> None:
    """Check every item and write the site.

    Run it anywhere in a project. If it fails or is interrupted, the last good site stays.
    """
    started = time.perf_counter()
    # MkDocs is slow to import, and `veritem --help` loads this module.
    from generator.publish.build import build_site
    from generator.publish.wording import counted

    site = build_site(find_project(), site_dir)
    items = site.bank.records
    for item in items:
        for warning in item.warnings:
            click.echo(f"{item.name}/{warning}", err=True)
    questions = sum(len(item.published) for item in items)
    stages = {**site.bank.seconds, "pages": site.page_seconds}
    click.echo(
        f"Built {site.folder} in {time.perf_counter() - started:.1f} s: {counted(len(items), 'item')} "
        f"({site.bank.reused} from the cache), {counted(questions, 'question')}.",
        err=True,
    )
    click.echo(
        "Time by stage: " + ", ".join(f"{name} {took:.2f} s" for name, took in stages.items()), err=True
    )
