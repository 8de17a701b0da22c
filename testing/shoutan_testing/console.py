"""The steps that the console's tests share."""

from playwright.async_api import expect

from shoutan_testing.browser import fits_the_screen


async def log_in(browser, token, path="/admin"):
    page = await browser.open(path)
    await page.get_by_label("令牌").fill(token)
    await tap(page, "登录")
    await expect(page.get_by_role("button", name="退出")).to_be_visible()
    return page


async def tap(place, name, role="button"):
    await place.get_by_role(role, name=name, exact=True).first.click()


async def sees(page, text):
    await expect(page.get_by_text(text).first).to_be_visible()
    assert await fits_the_screen(page)


async def visit(page, tab):
    async with page.expect_navigation():
        await tap(page.locator(".tabs"), tab, "link")
