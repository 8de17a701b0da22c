import asyncio

import pytest
from sqlalchemy import text

from shoutan_testing.system import System

SHEET = {"file": ("第1轮.csv", b"1,2")}


@pytest.fixture
async def admin(system):
    await system.start("gateway")
    return await system.admin()


async def invite(admin, tournament):
    return await admin.ok("POST", f"/api/admin/tournaments/{tournament}/referees", json={"name": "王裁判"})


async def console(system, token):
    browser = await system.client()
    browser.headers["Origin"] = system.settings.local_url
    await browser.ok("POST", "/api/auth/console", json={"token": token})
    return browser


async def test_a_referee_imports_into_one_tournament_until_dismissed(system, admin):
    ours, theirs = await admin.create_tournament(), await admin.create_tournament()
    invitation = await invite(admin, ours)
    referees = [await system.client(invitation["token"]), await console(system, invitation["token"])]

    for referee in referees:
        uploads = [
            await referee.post("/api/admin/imports", files=SHEET, data={"tournament_id": tournament})
            for tournament in (ours, theirs)
        ]
        assert [upload.status_code for upload in uploads] == [202, 403]
        assert (await referee.post(f"/api/admin/tournaments/{ours}/publish")).status_code == 403
        assert (await referee.ok("GET", "/api/admin/session"))["tournament_id"] == ours

    [listed] = await admin.ok("GET", f"/api/admin/tournaments/{ours}/referees")
    assert listed.keys() == {"id", "name", "expires_at"}
    await admin.ok("DELETE", f"/api/admin/referees/{listed['id']}")
    assert [(await referee.get("/api/admin/session")).status_code for referee in referees] == [401, 401]


@pytest.mark.parametrize("table", ["referees", "console_sessions"])
async def test_a_session_ends_with_age_or_with_its_invitation(system, admin, runtime, table):
    browser = await console(system, (await invite(admin, await admin.create_tournament()))["token"])
    await runtime.db.execute(text(f"UPDATE {table} SET expires_at = now()"))
    assert (await browser.get("/api/admin/session")).status_code == 401


async def test_the_consoles_cookie_works_only_from_its_own_pages(system, admin):
    browser = await console(system, system.settings.admin_token.get_secret_value())

    async def create(**headers):
        return (
            await browser.post("/api/admin/tournaments", json={"name": "赛"}, headers=headers)
        ).status_code

    assert await create() == await create(**{"Sec-Fetch-Site": "same-origin"}) == 201
    for origin in ("http://elsewhere.example", "null", ""):
        assert await create(Origin=origin) == 403
    assert await create(**{"Sec-Fetch-Site": "same-site"}) == 403

    copy = await system.client()
    copy.cookies = dict(browser.cookies)
    await copy.ok("GET", "/api/admin/session")
    await browser.ok("DELETE", "/api/admin/session")
    assert (await copy.get("/api/admin/session")).status_code == 401


@pytest.mark.parametrize("token", ["another token", None])
async def test_a_new_admin_token_ends_sessions_and_there_is_no_default(system, settings, token):
    async with System(settings) as earlier:
        await earlier.start("gateway")
        cookies = dict((await console(earlier, settings.admin_token.get_secret_value())).cookies)

    await system.start("gateway", admin_token=token)
    browser = await system.client()
    browser.cookies = cookies
    assert (await browser.get("/api/admin/session")).status_code == 401
    for guess in ("admin", "None"):
        assert (await browser.post("/api/auth/console", json={"token": guess})).status_code == 401


async def test_the_audit_log_has_every_change_and_no_secret(system, admin):
    tournament = await admin.create_tournament("秋季赛", publish=False)
    token = (await invite(admin, tournament))["token"]
    referee = await console(system, token)
    await referee.post("/api/admin/imports", files=SHEET, data={"tournament_id": tournament})
    await referee.put("/api/admin/ai-switch", json={"enabled": False})
    await admin.post("/api/admin/tournaments", content=b'{"name": "a\\u0000\\ud800"}')
    await admin.get("/api/admin/tournaments")

    log = (await admin.ok("GET", "/api/admin/audit-log"))[::-1]
    assert [(entry["actor"], entry["path"], entry["outcome"], entry["fields"]) for entry in log] == [
        ("管理员", "/api/admin/tournaments", "done", {"name": "秋季赛"}),
        ("管理员", f"/api/admin/tournaments/{tournament}/referees", "done", {"name": "王裁判"}),
        ("王裁判", "/api/auth/console", "done", {"token": "***"}),
        ("王裁判", "/api/admin/imports", "done", {"tournament_id": tournament, "file": "第1轮.csv"}),
        ("王裁判", "/api/admin/ai-switch", "refused", {"enabled": "False"}),
        ("管理员", "/api/admin/tournaments", "refused", {"name": "a  "}),
    ]


@pytest.mark.parametrize("framing", ["Content-Length: 9000000", "Transfer-Encoding: chunked"])
async def test_a_strangers_upload_is_refused_before_it_is_sent(system, admin, framing):
    guest = await system.guest()
    reader, writer = await asyncio.open_connection(system.settings.host, system.settings.port)
    writer.write(
        "POST /api/admin/imports HTTP/1.1\r\nHost: test\r\n"
        f"Authorization: {guest.headers['Authorization']}\r\n"
        f"Content-Type: multipart/form-data; boundary=x\r\n{framing}\r\n\r\n".encode()
    )
    assert b" 401 " in await asyncio.wait_for(reader.readline(), 10)
    writer.close()

    large, fields = {"file": ("a.csv", b"1,2\n" * 50_000)}, {"tournament_id": await admin.create_tournament()}
    await admin.ok("POST", "/api/admin/imports", files=large, data=fields)
