"""What the organiser changes: the paper, the roster, the links and the clock."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from psycopg.types.json import Jsonb

from generator.contest.contest import Contest
from generator.contest.results import Erratum
from generator.contest.rows import printable, tidy
from generator.errors import BadInput
from generator.live.database import Connection, row, rows
from generator.live.limits import MAX_CANDIDATES
from generator.live.links import new_token, token_hash
from generator.live.round import NOT_LOADED, Round, stored_round
from generator.live.seats import MICROSECOND


async def load(connection: Connection, contest: Contest, errata: Sequence[Erratum]) -> None:
    """Loading the same paper again only brings its errata up to date."""
    rules = Round(contest.opening, contest.commitment).rules
    loaded = await row(
        connection,
        """INSERT INTO contest (commitment, opening, void, length) VALUES (%s, %s, %s, %s) ON CONFLICT (only_row)
           DO UPDATE SET void = excluded.void WHERE contest.commitment = excluded.commitment RETURNING true""",
        [
            contest.commitment,
            contest.opening_bytes,
            Jsonb({e.question: e.reason for e in errata}),
            rules.length,
        ],
    )
    if not loaded:
        raise BadInput("The database holds another paper. Each contest needs a database of its own.")


async def loaded_round(connection: Connection) -> Round:
    if round := await stored_round(connection):
        return round
    raise BadInput(NOT_LOADED)


async def enrol(connection: Connection, extra_times: Mapping[str, timedelta]) -> dict[str, str]:
    """The tokens of those who are new. The others keep theirs, and never lose time that they were given."""
    known = {found["name"] for found in await rows(connection, "SELECT name FROM candidate")}
    if len(known | extra_times.keys()) > MAX_CANDIDATES:
        raise BadInput(f"That makes more than the limit of {MAX_CANDIDATES:,} candidates.")
    tokens = {name: new_token() for name in extra_times}
    stored = await rows(
        connection,
        """INSERT INTO candidate (name, token_hash, extra_time)
           SELECT * FROM unnest(%s::text[], %s::bytea[], %s::bigint[])
           ON CONFLICT (name) DO UPDATE SET extra_time = greatest(candidate.extra_time, excluded.extra_time)
           RETURNING name, token_hash""",
        [
            list(tokens),
            list(map(token_hash, tokens.values())),
            [t // MICROSECOND for t in extra_times.values()],
        ],
    )
    return {s["name"]: tokens[s["name"]] for s in stored if s["token_hash"] == token_hash(tokens[s["name"]])}


async def replace_token(connection: Connection, name: str) -> str:
    token = new_token()
    changed = await connection.execute(
        "UPDATE candidate SET token_hash = %s WHERE name = %s", [token_hash(token), printable(tidy(name))]
    )
    if not changed.rowcount:
        raise _nobody(name)
    return token


async def replace_organiser_token(connection: Connection, only_if_none: bool = False) -> str | None:
    token = new_token()
    changed = await connection.execute(
        "UPDATE contest SET organiser_token_hash = %s WHERE organiser_token_hash IS NULL OR NOT %s",
        [token_hash(token), only_if_none],
    )
    return token if changed.rowcount else None


async def schedule(connection: Connection, when: datetime | timedelta) -> None:
    """Sets the opening, or moves it while it is still to come."""
    async with connection.transaction():
        # Every request reads this table, so none is served between the look at the clock and the move.
        await connection.execute("LOCK TABLE contest IN ACCESS EXCLUSIVE MODE")
        found = await row(connection, "SELECT opens_at, clock_timestamp() AS clock FROM contest")
        assert found is not None
        if found["opens_at"] and found["opens_at"] <= found["clock"]:
            raise BadInput(
                f"The contest opened at {_shown(found['opens_at'])}. For more time, use `veritem live extend`."
            )
        opens_at = found["clock"] + when if isinstance(when, timedelta) else when
        if opens_at < found["clock"]:
            raise BadInput(
                f"{_shown(opens_at)} has passed; the database's clock says {_shown(found['clock'])}."
            )
        await connection.execute("UPDATE contest SET opens_at = %s", [opens_at])


async def extend(connection: Connection, more: timedelta, name: str | None) -> None:
    """For everyone, if `name` is None."""
    if name is None:
        await connection.execute("UPDATE contest SET length = length + %s", [more // MICROSECOND])
        return
    changed = await connection.execute(
        "UPDATE candidate SET extra_time = extra_time + %s WHERE name = %s",
        [more // MICROSECOND, printable(tidy(name))],
    )
    if not changed.rowcount:
        raise _nobody(name)


def _nobody(name: str) -> BadInput:
    return BadInput(f"The roster has no candidate `{printable(name):.200}`; spell the name as it does.")


def _shown(moment: datetime) -> str:
    return moment.isoformat(" ", "seconds")
