"""Real Chromium on the gateway's pages. A script error or a breach of the security policy fails the test."""

import shutil
from contextlib import asynccontextmanager

import pytest

PHONE = {"width": 375, "height": 740}
HOSTILE = "<img src=x onerror=alert(1)>"
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


class Browser:
    def __init__(self, chromium, url):
        self._chromium, self._url = chromium, url
        self.faults = []

    async def open(self, path, viewport=PHONE, **options):
        """A page on a device of its own, with no cookies or storage."""
        device = await self._chromium.new_context(
            base_url=self._url, viewport=viewport, locale="zh-CN", **options
        )
        device.set_default_timeout(20_000)
        page = await device.new_page()
        page.on("pageerror", lambda error: self.faults.append(error.stack or error.message))
        page.on("console", self._note_breach)
        page.on("dialog", self._answer)
        await page.goto(path)
        return page

    def _note_breach(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    async def _answer(self, dialog):
        """Confirmations are accepted. No page of ours raises an alert."""
        if dialog.type == "alert":
            self.faults.append(f"alert({dialog.message})")
        await dialog.accept()


@asynccontextmanager
async def open_browser(url):
    from playwright.async_api import async_playwright, expect

    expect.set_options(timeout=20_000)
    async with async_playwright() as playwright:
        chromium = await playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        try:
            yield Browser(chromium, url)
        finally:
            await chromium.close()


async def fits_the_screen(page):
    return await page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.fixture
async def browser(system):
    if not shutil.which("chromium"):
        pytest.skip("no chromium on PATH: install it to test the pages in a browser")
    async with open_browser(system.settings.local_url) as opened:
        yield opened
    assert opened.faults == []
