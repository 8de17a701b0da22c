"""What goes wrong. Each fault returns once the damage is done, and mends nothing that is Shoutan's."""

import asyncio
import signal
from functools import partial

import nats
from redis.asyncio import Redis

from shoutan.services import SERVICES
from shoutan_testing.client import eventually
from shoutan_testing.launch import is_alive
from shoutan_testing.model import Refuse, Say, submit

WORDS = "这一轮的对阵已经公布了。"
MODEL_FAULT_SECONDS = 3


def healthy_reply(body):
    """Slow enough that every fault finds answers in mid-stream."""
    tools = {tool["function"]["name"]: tool["function"]["parameters"] for tool in body.get("tools", [])}
    if "submit" not in tools:
        return Say([WORDS] * 6, gap=0.2)
    if "score" in tools["submit"]["properties"]:
        return submit({"score": 80, "feedback": "不错。"}, delay=0.5)
    return Refuse(400)  # The digest of the demo's rulebook, which is no part of the run.


def faults_for(deployment, model, stall_seconds):
    async def kill(name, signum=signal.SIGKILL):
        deployment.kills[name] += 1
        await _end(deployment.launch.process_of(name), signum)

    async def empty_redis():
        async with Redis.from_url(deployment.launch.addresses["SHOUTAN_REDIS_URL"]) as redis:
            await redis.flushall()

    async def misbehave(reply):
        called = len(model.requests)
        model.respond = lambda body: reply
        await asyncio.sleep(MODEL_FAULT_SECONDS)
        await eventually(lambda: len(model.requests) > called, 60)
        model.respond = healthy_reply

    async def lose_node():
        """The one that leads the stream of jobs."""
        async with await nats.connect(deployment.nats_url.split(",")) as client:
            leader = (await client.jetstream().stream_info("jobs")).cluster.leader
        await _end(deployment.nodes[leader], signal.SIGKILL)

    faults = {f"kill-{name}": partial(kill, name) for name in (*SERVICES, "postgres", "redis")}
    faults |= {"lose-nats-node": lose_node} if deployment.nodes else {"kill-nats": partial(kill, "nats")}
    return faults | {
        "restart-postgres": partial(kill, "postgres", signal.SIGINT),
        "empty-redis": empty_redis,
        "model-stalls": partial(misbehave, Say([WORDS] * 2, gap=stall_seconds / 2)),
        "model-cuts-off": partial(misbehave, Say(WORDS, then="hang_up")),
        "model-429": partial(misbehave, Refuse(429, headers={"Retry-After": "1"})),
        "model-500": partial(misbehave, Refuse(500)),
    }


async def _end(process, signum):
    process.send_signal(signum)
    await eventually(lambda: not is_alive(process), 60)
