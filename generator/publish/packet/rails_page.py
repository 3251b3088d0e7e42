"""The site's page on the two rails, made from the table that the build enforces."""

from generator.contest.packets.rails import PARTS, Part, Rail
from generator.publish.templating import render

RAILS_PAGE = "packets/rails.md"


def rails_page() -> str:
    return render(
        "packet/rails.md.jinja",
        rails=[rail.value.capitalize() for rail in Rail],
        rows=[(part, [_verdict(part, rail) for rail in Rail]) for part in PARTS.values()],
        prose=[part.name for part in PARTS.values() if part.is_prose and Rail.OPEN in part.rails],
    )


def _verdict(part: Part, rail: Rail) -> str:
    if not part.rails:
        return "never"
    return "yes" if rail in part.rails else "no"
