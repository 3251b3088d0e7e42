"""Kills a worker, a web process and the database, as a crash would, and starts each again."""

import asyncio

from generator.live.database import connected
from generator.live.overview import overview_of
from generator.live.rehearsal.servers import Servers
from generator.live.round import Round

_OUTAGE_SECONDS = 1
_LOOKS_FOR_A_BUSY_WORKER = 100


async def strike(servers: Servers, round: Round) -> list[str]:
    """What it did, in words."""
    busy = await _busy_worker(servers, round)
    worker, web = servers.workers[busy or 0], servers.webs[0]
    worker.kill()
    web.kill()
    await asyncio.sleep(_OUTAGE_SECONDS)
    await asyncio.to_thread(servers.database.kill)
    await asyncio.sleep(_OUTAGE_SECONDS)
    await asyncio.to_thread(servers.database.revive)
    for role in (web, worker):
        role.start()
    await asyncio.gather(asyncio.to_thread(web.ready), asyncio.to_thread(worker.ready))
    return [
        "an idle worker" if busy is None else "a worker that was judging",
        "a web process",
        "the database",
    ]


async def _busy_worker(servers: Servers, round: Round) -> int | None:
    processes = [str(worker.process.pid) for worker in servers.workers]
    async with connected(servers.url) as connection:
        for _ in range(_LOOKS_FOR_A_BUSY_WORKER):
            for worker in (await overview_of(connection, round)).workers:
                if worker.judging:
                    return processes.index(worker.name.rpartition(":")[2])
            await asyncio.sleep(0.05)
    return None
