"""One run: the crowd arrives, the faults strike one after another, and the books are checked."""

import asyncio
import random
import time
from dataclasses import dataclass

import asyncpg
import httpx2

from chaos import checks
from chaos.crowd import Crowd
from chaos.deployment import deployed
from chaos.faults import faults_for, healthy_reply
from shoutan_testing.model import ScriptedModel

GIVE_UP_SECONDS = 90
# A fault in one of these would rescue a stalled call, which must end by itself.
ENDS_A_STALL = ("chat", "tutor", "compress", "postgres")


@dataclass(frozen=True)
class Plan:
    seed: int = 1
    cluster: bool = False
    faults: tuple[str, ...] = ()  # All, if none is named.
    stall_seconds: float = 600


@dataclass
class Report:
    recoveries: dict[str, float]  # Seconds, by fault.
    breaches: dict[str, list]
    visits: list


def run(plan, folder):
    model = ScriptedModel()
    model.respond = healthy_reply
    with model.running(), deployed(folder, model, plan.cluster) as deployment:
        return asyncio.run(_run(plan, deployment, faults_for(deployment, model, plan.stall_seconds)))


def _in_order(plan, faults):
    """The stall comes as early as it can, so that its minutes of waiting pass during other faults."""
    names = list(plan.faults or faults)
    if unknown := set(names) - set(faults):
        raise SystemExit(f"This run has no {', '.join(unknown)}. Choose from: {', '.join(faults)}.")
    random.Random(plan.seed).shuffle(names)
    return sorted(names, key=lambda name: (not name.endswith(ENDS_A_STALL), name != "model-stalls"))


async def _run(plan, deployment, faults):
    names = _in_order(plan, faults)
    recoveries = {}
    async with httpx2.AsyncClient(trust_env=False, verify=False) as http:
        crowd = Crowd(http, deployment, plan.seed)
        await asyncio.wait_for(crowd.gather(), GIVE_UP_SECONDS)
        arrivals = asyncio.create_task(crowd.arrive())
        await _seconds_to_serve(deployment, crowd)
        for name in names:
            print(f"  {name:<18}", end="", flush=True)
            await faults[name]()
            recoveries[name] = await _seconds_to_serve(deployment, crowd)
            print(f" back in {recoveries[name]:4.1f} s", flush=True)
        arrivals.cancel()
        print("  Waiting for the last visits and jobs to end", flush=True)
        await crowd.leave()

    db = await asyncpg.connect(deployment.launch.addresses["SHOUTAN_DATABASE_URL"])
    try:
        await checks.settle(db)
        return Report(recoveries, await checks.breaches(db, crowd), crowd.visits)
    finally:
        await db.close()


async def _seconds_to_serve(deployment, crowd):
    """Until a new visit of every kind has been served in full, and every gateway says that all is ready."""
    start = time.monotonic()
    while not (crowd.served_since(start) and await deployment.is_ready()):
        assert time.monotonic() - start < GIVE_UP_SECONDS, (
            f"no service; failures so far: {crowd.failures[:5]}"
        )
        await asyncio.sleep(0.1)
    return time.monotonic() - start
