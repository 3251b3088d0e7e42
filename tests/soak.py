"""Holds the engine, the prover and the three languages to the reference interpreter, on generated programs.

The checks share the time equally, on all cores. A seed alone decides what a check does, so it repeats a failure.
"""

import itertools
import secrets
import sys
import time
import traceback
from collections import Counter

import click
import loky

from generator.support.parallel import cores
from tests.decide import differential as engine
from tests.decide.proof import differential as prover
from tests.helpers.programs import WIDTHS
from tests.targets.checks import languages, styles

CHECKS = {
    "plain": engine.plain,
    "lanes": engine.lanes,
    "skipping": engine.skipping,
    "inlined": engine.inlined,
    "lowered": engine.lowered,
    "prover": prover.proofs,
    "languages": languages,
    "styles": styles,
}
_REPORT_SECONDS = 60


def run(check, seed):
    return CHECKS[check](seed, WIDTHS[seed % len(WIDTHS)])


def _report(counts, seconds):
    click.echo(f"After {seconds:,.0f} s:")
    for check, counted in counts.items():
        click.echo(f"  {check:<10} " + ", ".join(f"{n:,} {what}" for what, n in counted.items() if n))


def soak(checks, first_seed, seconds, pool, jobs):
    """Prints the counts, and gives the check and seed of each failure. The first failure ends it."""
    counts, spent = {check: Counter() for check in checks}, dict.fromkeys(checks, 0.0)
    seeds = {check: itertools.count(first_seed) for check in checks}
    running, failures = {}, []
    start = reported = time.monotonic()
    while True:
        while len(running) < jobs and not failures and time.monotonic() - start < seconds:
            check = min(checks, key=spent.get)
            seed = next(seeds[check])
            running[pool.submit(run, check, seed)] = check, seed, time.monotonic()
        if not running:
            _report(counts, time.monotonic() - start)
            return failures
        for future in loky.wait(running, _REPORT_SECONDS, loky.FIRST_COMPLETED).done:
            check, seed, began = running.pop(future)
            spent[check] += time.monotonic() - began
            if error := future.exception():  # a worker that dies fails every seed that was running
                traceback.print_exception(error)
                failures.append((check, seed))
            else:
                counts[check].update(future.result())
        if time.monotonic() - reported > _REPORT_SECONDS:
            reported = time.monotonic()
            _report(counts, reported - start)
            click.echo("  running: " + ", ".join(f"{check} {seed}" for check, seed, _ in running.values()))


@click.command(help=__doc__)
@click.option("--minutes", type=click.FloatRange(0, min_open=True), default=1.0, show_default=True)
@click.option("--only", type=click.Choice(list(CHECKS)), multiple=True, help="Run this check alone.")
@click.option("--seed", type=click.IntRange(0), help="The first seed.  [default: a random one]")
@click.option("--repeat", type=(click.Choice(list(CHECKS)), int), metavar="CHECK SEED", help="Run just that.")
def main(minutes, only, seed, repeat):
    if repeat:
        click.echo(dict(run(*repeat)))
        return
    seed = secrets.randbelow(10**9) if seed is None else seed
    click.echo(f"Seeds count up from {seed}.")
    with loky.ProcessPoolExecutor(cores()) as pool:
        failures = soak(only or list(CHECKS), seed, minutes * 60, pool, cores())
    for check, failed in failures:
        click.echo(f"FAILED. To repeat it: make soak ARGS='--repeat {check} {failed}'")
    if failures:
        sys.exit(1)
    click.echo("No disagreement.")


if __name__ == "__main__":
    main()
