"""An aiohttp transport for the openai SDK whose socket can be left unread for a while.

A stream's cost is in waking up for each chunk, not in parsing it. Sleeping between reads is not enough, as
the event loop still wakes to fill its buffer; so the socket itself is paused and the kernel collects chunks.
"""

import asyncio
from collections.abc import AsyncIterator

import aiohttp
import httpx2


class RestingStream(httpx2.AsyncByteStream):
    def __init__(self, response: aiohttp.ClientResponse) -> None:
        self._response = response

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while data := await self.read():
            yield data

    async def read(self) -> bytes:
        """All that has arrived, or nothing at the end."""
        try:
            return await self._response.content.readany()
        except (aiohttp.ClientError, TimeoutError) as error:
            raise httpx2.ReadError(repr(error)) from error

    async def rest(self, seconds: float) -> None:
        connection = self._response.connection  # None once the whole body has arrived.
        if connection and (socket := connection.transport):
            socket.pause_reading()
            try:
                await asyncio.sleep(seconds)
            finally:
                if not socket.is_closing():
                    socket.resume_reading()

    async def aclose(self) -> None:
        self._response.release()


class RestingTransport(httpx2.AsyncBaseTransport):
    def __init__(self) -> None:
        self._session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        timeouts = request.extensions["timeout"]
        # The SDK's x-stainless headers describe this machine, which is not the provider's business.
        headers = {
            name: value for name, value in request.headers.items() if not name.startswith("x-stainless")
        }
        try:
            response = await self._session.request(
                request.method,
                str(request.url),
                headers=headers | {"accept-encoding": "identity"},
                data=request.content,
                allow_redirects=False,
                auto_decompress=False,
                timeout=aiohttp.ClientTimeout(sock_connect=timeouts["connect"], sock_read=timeouts["read"]),
            )
        except (aiohttp.ClientError, TimeoutError) as error:
            raise httpx2.ConnectError(str(error)) from error
        stream = RestingStream(response)
        return httpx2.Response(
            response.status, headers=response.raw_headers, stream=stream, extensions={"stream": stream}
        )

    async def aclose(self) -> None:
        await self._session.close()
