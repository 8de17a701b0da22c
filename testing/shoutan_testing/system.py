"""Services run inside the test's own process, on the real servers."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager

from shoutan.services import load_service
from shoutan_common.runtime import open_runtime
from shoutan_testing.client import Client, eventually


@asynccontextmanager
async def running(service, settings):
    async with open_runtime(settings) as runtime:
        task = asyncio.create_task(service.serve(runtime))

        async def started():
            return task.result() if task.done() else await runtime.bus.is_answering(service.name)

        try:
            await eventually(started)
            yield runtime
        finally:
            runtime.stopping.set()
            await task


class System(AsyncExitStack):
    def __init__(self, settings):
        super().__init__()
        self.settings = settings

    async def start(self, *names, **overrides):
        """Start services by name, with settings changed by keyword."""
        self.settings = type(self.settings)(**dict(self.settings) | overrides)
        for name in names:
            await self.enter_async_context(running(load_service(name), self.settings))

    async def client(self, token=None):
        return await self.enter_async_context(Client(self.settings.local_url, token))

    async def admin(self):
        return await self.client(self.settings.admin_token.get_secret_value())

    async def guest(self):
        return await self.client((await (await self.client()).ok("POST", "/api/auth/guest"))["token"])
