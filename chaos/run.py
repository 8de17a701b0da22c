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


async def _run(plan, deployment, faults):
    names = list(plan.faults or faults)
    if unknown := set(names) - set(faults):
        raise SystemExit(f"This run has no {', '.join(unknown)}. Choose from: {', '.join(faults)}.")
    random.Random(plan.seed).shuffle(names)
    names.sort(key=lambda name: name == "model-stalls")  # Last, or a kill would end the stalled answers.
    recoveries = {}
    async with httpx2.AsyncClient(trust_env=False, verify=False) as http:
        crowd = Crowd(http, deployment, plan.seed)
        await asyncio.wait_for(crowd.gather(), GIVE_UP_SECONDS)
        arrivals = asyncio.create_task(crowd.arrive())
        await _seconds_to_serve(deployment, crowd)
        for name in names:
            await faults[name]()
            recoveries[name] = await _seconds_to_serve(deployment, crowd)
            print(f"  {name:<18} back in {recoveries[name]:4.1f} s", flush=True)
        arrivals.cancel()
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
