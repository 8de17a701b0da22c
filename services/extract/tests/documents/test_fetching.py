"""Only this file's own loopback servers are ever connected to. Other addresses go to the check as strings."""

import asyncio
import gzip

import pytest
from aiohttp import web

from shoutan_common.errors import InvalidInput, TooLarge, Unavailable
from shoutan_extract.documents.sources import fetching
from shoutan_extract.documents.sources.fetching import fetch, is_public
from shoutan_testing.documents import Site, redirect


@pytest.fixture
def private():
    with Site().running() as running:
        running["/"] = "secret"
        yield running


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "127.8.8.8",
        "0.0.0.0",
        "10.1.2.3",
        "172.16.0.1",
        "192.168.1.1",
        "169.254.1.1",
        "100.64.0.1",
        "224.0.0.1",
        "::1",
        "::",
        "fe80::1",
        "fec0::1",
        "fd00::1",
        "ff0e::1",
        "::ffff:127.0.0.1",
        "::127.0.0.1",
        "64:ff9b::a00:1",
        "2002:a00:1::",
    ],
)
def test_an_inside_address_is_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize(
    "address", ["1.2.3.4", "172.32.0.1", "2400::1", "::ffff:1.2.3.4", "64:ff9b::102:304"]
)
def test_an_outside_address_is_public(address):
    assert is_public(address)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_loopback_is_refused_before_connecting(private, host):
    with pytest.raises(InvalidInput, match="内网"):
        await fetch(private.url.replace("127.0.0.1", host))
    assert not private.visits


async def test_each_redirect_is_checked(site, private):
    site.update({"/a": redirect("/b"), "/b": redirect(private.url)})
    with pytest.raises(InvalidInput, match="内网"):
        await fetch(f"{site.url}/a")
    assert (len(site.visits), private.visits) == (2, [])


async def test_only_http_is_taken(site, tmp_path):
    site["/a"] = redirect(tmp_path.as_uri())
    for url in (tmp_path.as_uri(), site.url.replace("http", "ftp"), f"{site.url}/a", "http://"):
        with pytest.raises(InvalidInput, match=r"http://|有效的网址"):
            await fetch(url)


async def test_redirects_are_followed_but_not_for_ever(site):
    site.update({"/a": redirect("/b"), "/b": "规程", "/loop": redirect("/loop")})
    assert await fetch(f"{site.url}/a") == fetching.Download(f"{site.url}/b", "规程".encode())
    assert "Referer" not in site.visits[-1].headers
    with pytest.raises(InvalidInput, match="跳转"):
        await fetch(f"{site.url}/loop")
    with pytest.raises(InvalidInput, match="404"):
        await fetch(f"{site.url}/gone")


async def test_size_is_bounded_after_decompression(site):
    async def packed(_):
        body = gzip.compress(bytes(fetching.MAX_BYTES + 1))
        return web.Response(body=body, headers={"Content-Encoding": "gzip"})

    site["/"] = packed
    with pytest.raises(TooLarge):
        await fetch(site.url)


async def test_a_trickle_runs_out_of_time(site, monkeypatch):
    async def trickle(request):
        response = web.StreamResponse()
        await response.prepare(request)
        for _ in range(600):
            await response.write(b".")
            await asyncio.sleep(0.05)

    site["/"] = trickle
    monkeypatch.setattr(fetching, "SECONDS", 0.3)
    with pytest.raises(Unavailable, match="秒内"):
        await fetch(site.url)
