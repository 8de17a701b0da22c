"""Every route, found by walking the API, so that a new one is tested without being listed."""

import re
from uuid import uuid4

import pytest
from fastapi.routing import iter_route_contexts

from shoutan_gateway.app import create_app
from shoutan_gateway.auth.early_refusal import dependencies_of
from shoutan_gateway.auth.guards import admin_only, any_staff, any_user, anyone


@pytest.fixture
async def operations(system, runtime):
    """Each (method, path), in the schema or hidden from it, with the dependencies that it names."""
    await system.start("gateway")
    found = {
        (method, route.path_format): list(dependencies_of(route.dependant))
        for route in iter_route_contexts(create_app(runtime).routes)
        if getattr(route, "dependant", None)
        for method in route.methods
    }
    schema = await (await system.client()).ok("GET", "/openapi.json")
    assert {
        (method.upper(), path) for path, item in schema["paths"].items() for method in item
    } <= found.keys()
    return found


async def let_in(client, operations, refusals, **ids):
    """The operations that answered with anything but one of the refusals."""
    assert operations
    statuses = {}
    for method, path in operations:
        url = re.sub(r"\{(\w+)\}", lambda name: ids.get(name[1], str(uuid4())), path)
        statuses[method, path] = (await client.request(method, url)).status_code
    return {operation: status for operation, status in statuses.items() if status not in refusals}


def naming(operations, guard):
    return [operation for operation, guards in operations.items() if guard in guards]


async def test_each_route_is_declared_public_or_refuses_strangers(system, operations):
    private = operations.keys() - naming(operations, anyone)
    for token in (None, "made-up"):
        assert await let_in(await system.client(token), private, [401]) == {}


async def test_users_and_staff_do_not_pass_for_each_other(system, operations):
    for_staff = {*naming(operations, any_staff), *(o for o in operations if o[1].startswith("/api/admin"))}
    assert await let_in(await system.guest(), for_staff, [401]) == {}
    assert await let_in(await system.admin(), naming(operations, any_user), [401]) == {}


async def test_a_referee_reaches_no_other_tournament_and_nothing_of_the_admins(system, operations):
    admin = await system.admin()
    ours, theirs = await admin.create_tournament(), await admin.create_tournament()
    invitation = await admin.ok("POST", f"/api/admin/tournaments/{ours}/referees", json={"name": "王裁判"})
    referee = await system.client(invitation["token"])

    assert await let_in(referee, naming(operations, admin_only.dependency), [403], tournament_id=ours) == {}
    upload = await admin.ok(
        "POST", "/api/admin/imports", files={"file": ("a.csv", b"1,2")}, data={"tournament_id": theirs}
    )
    scoped = [o for o in naming(operations, any_staff) if re.search("{(tournament|import)_id}", o[1])]
    assert await let_in(referee, scoped, [403], tournament_id=theirs, import_id=upload["id"]) == {}
