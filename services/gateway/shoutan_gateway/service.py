import asyncio
from contextlib import nullcontext

import uvicorn

from shoutan_common.net import listen
from shoutan_common.runtime import Runtime
from shoutan_common.service import Service
from shoutan_gateway.app import create_app
from shoutan_gateway.live.changes import relay_changes
from shoutan_gateway.safety.startup import prepare_safety


async def serve_http(runtime: Runtime) -> None:
    config = uvicorn.Config(
        create_app(runtime),
        log_config=None,
        access_log=False,
        server_header=False,
        lifespan="off",
        ws="none",
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
    )
    server = uvicorn.Server(config)
    server.capture_signals = nullcontext  # type: ignore[method-assign,assignment]  # The service owns them.
    with listen(runtime.settings.host, runtime.settings.port) as socket:
        async with asyncio.TaskGroup() as group:
            group.create_task(server.serve([socket]))
            await runtime.stopping.wait()
            server.should_exit = True


service = Service("gateway", startup=[prepare_safety], tasks=[serve_http, relay_changes])
