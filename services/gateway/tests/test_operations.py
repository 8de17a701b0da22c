from functools import reduce

from sqlalchemy import text

from shoutan.services import WORKERS, load_service
from shoutan_common.bus.subjects import ROUTES
from shoutan_common.errors import ShoutanError
from shoutan_common.jobs import Worker, rows
from shoutan_common.messages.tutor import GradeAttempt
from shoutan_common.service import Service
from shoutan_common.tables.jobs import JobRow
from shoutan_testing.client import eventually
from shoutan_testing.system import running


def references(node):
    if isinstance(node, dict):
        yield from [node["$ref"]] if "$ref" in node else references(list(node.values()))
    elif isinstance(node, list):
        for item in node:
            yield from references(item)


async def test_the_asyncapi_document_says_what_the_services_really_handle(system):
    await system.start("gateway")
    document = await (await system.client()).ok("GET", "/asyncapi.json")
    assert all(reduce(dict.get, ref.split("/")[1:], document) for ref in references(document))

    documented = {name: each["summary"] for name, each in document["operations"].items() if "summary" in each}
    handled = {
        ROUTES[kind].consumer: f"Handled by {service.name}"
        for service in map(load_service, WORKERS)
        for kind in [*(each.message for each in service.workers), *(each.call for each in service.responders)]
    }
    assert documented == handled
    addresses = {channel["address"] for channel in document["channels"].values()}
    assert {"answers.{turn_id}", "ping.{service}", "controls.changed"} <= addresses


async def test_a_failed_job_is_listed_retried_and_in_time_forgotten(system, runtime):
    broken = True

    async def handle(*_):
        if broken:
            raise ShoutanError("坏了")

    await system.start("gateway")
    await system.enter_async_context(
        running(Service("grader", [Worker(GradeAttempt, handle)]), system.settings)
    )
    admin = await system.admin()
    await runtime.send(runtime.db, GradeAttempt())
    [job] = await eventually(lambda: admin.ok("GET", "/api/admin/failed-jobs"))
    assert "坏了" in job["error"]

    broken, retry = False, f"/api/admin/failed-jobs/{job['subject']}/{job['id']}/retry"
    await admin.ok("POST", retry)
    await eventually(lambda: runtime.db.find(JobRow, JobRow.status == "done"))
    assert (await admin.post(retry)).status_code == 404

    for days, kept in ((7, True), (9, False)):
        await runtime.db.execute(text(f"UPDATE jobs SET ended_at = now() - interval '{days} days'"))
        await rows.prune(runtime.db, job["subject"])
        assert bool(await runtime.db.find(JobRow)) == kept


async def test_a_body_that_is_too_large_is_told_its_own_routes_limit(system):
    await system.start("gateway")
    admin = await system.admin()
    limits = {"tournament-imports": 1, "imports": 10, "tournament-imports/files": 40, "courses": 50}
    headers = {"Content-Type": "multipart/form-data; boundary=x"}
    opening = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'

    async def in_chunks(body):
        yield body

    for path, megabytes in limits.items():
        body = opening + bytes((megabytes + 1) * 2**20)
        for content in (body, in_chunks(body)):
            refusal = await admin.post(f"/api/admin/{path}", content=content, headers=headers)
            assert refusal.status_code == 413
            assert refusal.json()["detail"] == f"请求太大了，最多 {megabytes} MB。"
