"""What every page stands on."""

import re

from playwright.async_api import expect

from shoutan_gateway.pages.assets import GATEWAY, static_url

AS_BROWSER = {"Accept": "text/html,*/*"}
MARKDOWN = {
    "他是**“第一”**名，2*3*4": "<p>他是<strong>“第一”</strong>名，2*3*4</p>",
    "还在**写": "<p>还在<strong>写</strong></p>",
    "# 题\r\n> 引\n---": "<h3>题</h3><blockquote><p>引</p></blockquote><hr>",
    "3. 甲\n   - 乙\n4. 丙": '<ol start="3"><li>甲<ul><li>乙</li></ul></li><li>丙</li></ol>',
    "`<b>` *轻*": "<p><code>&lt;b&gt;</code> <em>轻</em></p>",
    "```\n<i>\n# 不是题": "<pre>&lt;i&gt;\n# 不是题\n</pre>",
    "[这里](https://example.com) <a href=x>": "<p>这里 &lt;a href=x&gt;</p>",
}


async def test_a_browser_gets_errors_as_pages_and_a_program_as_problems(system):
    await system.start("gateway")
    client = await system.client()
    page = await client.get("/nowhere", headers=AS_BROWSER)
    assert (page.status_code, page.headers["content-type"]) == (404, "text/html; charset=utf-8")
    assert "没有这个地址" in page.text
    assert page.headers["content-security-policy"].startswith("default-src 'self';")
    for problem in (await client.get("/nowhere"), await client.get("/api/nowhere", headers=AS_BROWSER)):
        assert problem.json()["status"] == 404


async def test_a_static_file_is_kept_only_under_its_own_edition(system):
    await system.start("gateway")
    client = await system.client()
    assert "immutable" in (await client.get(static_url("pages/api.js"))).headers["cache-control"]
    assert (await client.get("/static/old/pages/api.js")).headers["cache-control"] == "no-store"
    assert (await client.get("/static/old/pages/routes.py")).status_code == 404


def test_no_page_turns_text_into_html():
    unsafe = re.compile(r"\|\s*safe\b|autoescape false|(inner|outer)HTML|insertAdjacentHTML|document\.write")
    files = [*GATEWAY.glob("*/templates/**/*.html"), *GATEWAY.glob("*/static/*.js")]
    assert files
    assert [file for file in files if unsafe.search(file.read_text())] == []


async def test_markdown_becomes_nodes_at_every_point_of_its_stream(system, browser):
    await system.start("gateway")
    page = await browser.open("/nowhere")
    await expect(page.get_by_role("link", name="回到首页")).to_be_visible()
    rendered = await page.evaluate(
        """async ([url, sources]) => {
            const { markdown } = await import(url);
            const whole = sources.join("\\n\\n");
            for (let end = 0; end < whole.length; end++) markdown(whole.slice(0, end));
            return sources.map((source) => markdown(source).innerHTML);
        }""",
        [static_url("pages/markdown.js"), list(MARKDOWN)],
    )
    assert rendered == list(MARKDOWN.values())
