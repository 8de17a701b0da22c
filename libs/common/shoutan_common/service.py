"""The shape of every service, and how one is run."""

import asyncio
import gc
import logging
import signal
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from dataclasses import dataclass
from typing import Any

import uvloop
from nats.aio.msg import Msg
from prometheus_client import start_http_server

from shoutan_common.bus.calls import Responder
from shoutan_common.bus.subjects import ping_subject
from shoutan_common.errors import SetupError
from shoutan_common.jobs import Worker
from shoutan_common.jobs.batches import BatchRunner
from shoutan_common.jobs.runner import Runner
from shoutan_common.logs import configure_logs
from shoutan_common.runtime import Runtime, open_runtime
from shoutan_common.settings import Settings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Service:
    name: str
    workers: Sequence[Worker[Any]] = ()
    responders: Sequence[Responder[Any, Any]] = ()
    # Run in order before the service takes work. What they open goes on `runtime.cleanup`.
    startup: Sequence[Callable[[Runtime], Awaitable[None]]] = ()
    # Run beside the workers, and return once `runtime.stopping` is set.
    tasks: Sequence[Callable[[Runtime], Coroutine[Any, Any, None]]] = ()

    async def serve(self, runtime: Runtime) -> None:
        for step in self.startup:
            await step(runtime)
        runners = [(BatchRunner if each.handle_many else Runner)(runtime, each) for each in self.workers]
        for runner in runners:
            await runner.declare()
        for responder in self.responders:
            await responder.listen(runtime)
        await runtime.bus.nats.subscribe(ping_subject(self.name), cb=_pong)
        log.info("service started")
        tasks = [task(runtime) for task in self.tasks]
        await asyncio.gather(runtime.stopping.wait(), *(runner.run() for runner in runners), *tasks)
        log.info("service stopped")

    def run(self, settings: Settings) -> None:
        """Be this process, until SIGINT or SIGTERM."""
        # A large sheet makes many small objects, and by default every few hundred set off a collection
        # that may walk every imported module too.
        gc.freeze()
        gc.set_threshold(50_000)
        configure_logs(self.name, settings.log_level)
        if settings.metrics_port:
            try:
                start_http_server(settings.metrics_port, settings.metrics_host)
            except OSError as error:
                raise SetupError(f"Cannot listen on SHOUTAN_METRICS_PORT: {error.strerror}.") from None

        async def main() -> None:
            async with open_runtime(settings) as runtime:
                for signum in (signal.SIGINT, signal.SIGTERM):
                    asyncio.get_running_loop().add_signal_handler(signum, runtime.stopping.set)
                await self.serve(runtime)

        uvloop.run(main())


async def _pong(ping: Msg) -> None:
    await ping.respond(b"")
