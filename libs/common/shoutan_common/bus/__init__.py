"""NATS: typed messages, and the store of uploaded files."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import TypeVar
from uuid import UUID

from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription
from nats.errors import Error as NatsError
from nats.js.errors import NotFoundError
from nats.js.object_store import ObjectStore

from shoutan_common.bus.streams import UPLOADS, declare_streams
from shoutan_common.bus.subjects import ROUTES, ping_subject
from shoutan_common.errors import BUSY, NotFound, Unavailable
from shoutan_common.logs import trace_id
from shoutan_common.messages import Message
from shoutan_common.settings import Settings, unreachable

log = logging.getLogger(__name__)

M = TypeVar("M", bound=Message)

TRACE_HEADER = "Trace-Id"
CONNECT_SECONDS = 3
PING_SECONDS = 3  # A node whose machine dies closes no socket. It is left after three unanswered pings.
READ_SECONDS = 20
BUS_ERRORS = (NatsError, TimeoutError)


class Bus:
    def __init__(self, client: Client) -> None:
        self.nats = client
        self.jetstream = client.jetstream()
        self._store: ObjectStore | None = None

    async def publish(self, message: Message, confirm: bool = True) -> None:
        """`confirm` waits until it is stored. Services use `jobs.send`, which also survives an outage."""
        route = ROUTES[type(message)]
        headers = {TRACE_HEADER: trace_id.get() or message.id.hex}
        payload = message.model_dump_json().encode()
        if confirm:
            await self.jetstream.publish(route.subject, payload, stream=route.stream, headers=headers)
        else:
            await self.nats.publish(route.subject, payload, headers=headers)

    async def watch(self, event: type[M], observer: Callable[[M], Awaitable[None]]) -> Subscription:
        """See events as they pass, with no promise to see every one."""

        async def observe(delivery: Msg) -> None:
            await observer(event.model_validate_json(delivery.data))

        return await self.nats.subscribe(ROUTES[event].subject, cb=observe)

    async def is_answering(self, service: str) -> bool:
        try:
            await self.nats.request(ping_subject(service), timeout=2)
        except BUS_ERRORS:
            return False
        return True

    async def store_upload(self, upload_id: UUID, content: bytes) -> None:
        store = await self._uploads()
        await store.put(str(upload_id), content)

    async def delete_uploads(self, *upload_ids: UUID | str) -> None:
        store = await self._uploads()
        for upload_id in upload_ids:
            with suppress(NotFoundError):
                await store.delete(str(upload_id))

    async def read_upload(self, upload_id: UUID) -> bytes:
        try:
            async with asyncio.timeout(READ_SECONDS):  # The client would wait for ever for a lost chunk.
                store = await self._uploads()
                return (await store.get(str(upload_id))).data or b""
        except NotFoundError:
            raise NotFound("找不到上传的文件，请重新上传。") from None
        except BUS_ERRORS:
            raise Unavailable(BUSY) from None

    async def _uploads(self) -> ObjectStore:
        self._store = self._store or await self.jetstream.object_store(UPLOADS)
        return self._store


@asynccontextmanager
async def open_bus(url: str, declare: Settings | None = None) -> AsyncIterator[Bus]:
    """Fail quickly if NATS is not there at first; afterwards, reconnect for ever.

    Services pass their settings as `declare`, and keep the streams in being. Mere clients leave them alone.
    """
    client = Client()
    bus = Bus(client)

    async def note_error(error: Exception) -> None:
        log.log(logging.WARNING if client.is_connected else logging.DEBUG, "NATS: %r", error)

    async def restore_streams() -> None:
        log.warning("reconnected to NATS")
        if declare:  # A restarted server has lost its memory streams.
            await declare_streams(bus.jetstream, declare)

    try:
        async with asyncio.timeout(CONNECT_SECONDS):
            await client.connect(
                url.split(","),
                error_cb=note_error,
                reconnected_cb=restore_streams,
                max_reconnect_attempts=-1,
                reconnect_time_wait=1,
                ping_interval=PING_SECONDS,
            )
    except (NatsError, OSError) as error:
        raise unreachable("nats", url, client.last_error or error) from None
    try:
        try:
            await (declare_streams(bus.jetstream, declare) if declare else bus.jetstream.account_info())
        except BUS_ERRORS as error:
            raise unreachable("nats", url, RuntimeError(f"JetStream is off or full ({error})")) from None
        yield bus
    finally:
        with suppress(NatsError, OSError, RuntimeError):  # The server may have gone first.
            await client.close()
