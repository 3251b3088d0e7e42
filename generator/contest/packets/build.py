"""Builds one entrant's packet."""

from pathlib import Path

from generator.contest.packets.destination import real, replacing, require_usable
from generator.contest.packets.formats import Manifest
from generator.contest.packets.rails import PARTS
from generator.contest.packets.selection import entries_of, identities_in, part_of, select
from generator.contest.packets.tells import Tells
from generator.contest.packets.writing import Request, Writer
from generator.errors import BadInput


def build(source: Path, request: Request) -> Manifest:
    rail, report = request.rail, request.report
    require_usable(request.out, source, request.store)
    entries = entries_of(source, report)
    if not any(map(part_of, entries)):
        raise BadInput(f"{source}: holds no part; name a file or a folder for one of {', '.join(PARTS)}")
    tells = Tells(identities_in(entries, rail, report))
    if not tells.names:
        report(f"warning: {source}: no identity_mapping gives a name, so none is masked or looked for")
    if tells.named_in(real(request.out).name):
        report(f"warning: {request.out}: the packet's own name gives its author away; rename it")
    chosen = select(entries, rail, tells, report)
    with replacing(request.out) as (draft, scratch):
        return Writer(request, scratch, tells).write(draft, chosen, tells)
