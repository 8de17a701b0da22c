"""Download what an organiser links to, without letting a link reach into our own network."""

import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

import aiohttp

from shoutan_common.errors import InvalidInput, TooLarge, Unavailable
from shoutan_common.settings import EnvironmentSettings

MAX_BYTES = 10 * 1024 * 1024  # A WeChat article weighs up to 4 MB.
SECONDS = 20
MAX_REDIRECTS = 5
NAT64 = IPv6Network("64:ff9b::/96")
# WeChat sends clients that look like tools to its verification page.
HEADERS = {"User-Agent": "Mozilla/5.0 (Windows NT 10.0; Win64; x64) Chrome/130.0 Safari/537.36 Shoutan"}
PASTE_INSTEAD = "可以复制正文后粘贴导入，或上传文件、截图。"


class FetchSettings(EnvironmentSettings):
    fetch_allow: list[str] = []  # Private servers that may be read all the same, each as "address:port".


@dataclass(frozen=True)
class Download:
    url: str  # After redirects.
    content: bytes


def is_public(host: str) -> bool:
    address = ip_address(host)
    if isinstance(address, IPv6Address):
        if address.is_site_local:
            return False
        translated = IPv4Address(int(address) & 0xFFFF_FFFF) if address in NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return address.is_global and not (address.is_multicast or address.is_reserved)


def _open_socket(target: aiohttp.AddrInfoType) -> socket.socket:
    """Every connection starts here with its address resolved, so no redirect or DNS answer gets round it."""
    family, kind, protocol, _, (host, port, *_) = target
    if not (is_public(str(host)) or f"{host}:{port}" in FetchSettings.load().fetch_allow):
        raise InvalidInput(f"这个链接指向本机或内网地址，不能读取。{PASTE_INSTEAD}")
    return socket.socket(family, kind, protocol)


async def fetch(url: str) -> Download:
    if not url.lower().startswith(("http://", "https://")):
        raise InvalidInput("链接要以 http:// 或 https:// 开头。")
    connector = aiohttp.TCPConnector(socket_factory=_open_socket, happy_eyeballs_delay=None)
    timeout = aiohttp.ClientTimeout(total=SECONDS, sock_connect=5)
    try:
        async with (
            aiohttp.ClientSession(connector=connector, timeout=timeout, headers=HEADERS) as session,
            session.get(url, max_redirects=MAX_REDIRECTS + 1) as response,
        ):
            return Download(str(response.url), await _read(response))
    except aiohttp.TooManyRedirects:
        raise InvalidInput(f"链接跳转的次数太多。{PASTE_INSTEAD}") from None
    except (aiohttp.NonHttpUrlClientError, ValueError):
        raise InvalidInput(f"链接或它跳转到的地址不是有效的网址。{PASTE_INSTEAD}") from None
    except TimeoutError:
        raise Unavailable(f"网页没有在 {SECONDS} 秒内打开。{PASTE_INSTEAD}") from None
    except aiohttp.ClientError:
        raise Unavailable(f"连接不上这个网站，请检查链接。{PASTE_INSTEAD}") from None


async def _read(response: aiohttp.ClientResponse) -> bytes:
    if response.status != 200:
        error = Unavailable if response.status >= 500 else InvalidInput
        raise error(f"网页打不开（HTTP {response.status}）。{PASTE_INSTEAD}")
    content = bytearray()
    async for chunk in response.content.iter_chunked(64 * 1024):  # Counted after decompression.
        content += chunk
        if len(content) > MAX_BYTES:
            raise TooLarge(f"网页或文件超过 10 MB。{PASTE_INSTEAD}")
    return bytes(content)
