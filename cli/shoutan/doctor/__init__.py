"""`shoutan doctor`: tries each server and each model, and names the fix for what fails."""

from collections.abc import Awaitable
from typing import get_args

from shoutan.doctor import models, servers
from shoutan_common.errors import SetupError
from shoutan_common.llm.connection import Connection
from shoutan_common.llm.embeddings import EmbeddingSettings
from shoutan_common.llm.endpoints import Endpoint, endpoints_for
from shoutan_common.settings import Role, Settings


async def examine(settings: Settings) -> bool:
    if not (settings.database_url or settings.nats_url or settings.redis_url):
        print(f"note  No `shoutan up` is running from {settings.home}.")
    healthy = [await _passes(name, check(settings)) for name, check in servers.CHECKS.items()]

    uses = _uses(settings)
    if not uses:
        # A running `up` may have been given one, which this process cannot see.
        print("note  No model was tried: SHOUTAN_LLM_MODEL is not set for this command.")
    healthy += [await _examine_model(endpoint, roles) for endpoint, roles in uses.items()]
    embeddings = EmbeddingSettings.load()
    if url := embeddings.embeddings_base_url:
        name = f"{embeddings.embeddings_model} embeddings"
        healthy.append(await _passes(name, models.embeds(url, embeddings)))
    return all(healthy)


def _uses(settings: Settings) -> dict[Endpoint, list[str]]:
    """Each model, with the roles that it plays."""
    uses: dict[Endpoint, list[str]] = {}
    for role in get_args(Role):
        for position, endpoint in enumerate(endpoints_for(settings, role)):
            uses.setdefault(endpoint, []).append(f"{role} fallback" if position else role)
    return uses


async def _examine_model(endpoint: Endpoint, roles: list[str]) -> bool:
    checks = {"usage": models.counts}
    if any(not role.startswith(("vision", "summary")) for role in roles):  # These two manage without.
        checks["tools"] = models.calls_tools
    if any(role.startswith("vision") for role in roles):
        checks["vision"] = models.sees

    connection = Connection(endpoint)
    try:
        print(f"note  {endpoint.model} ({(await connection.profile()).provider}) serves: {', '.join(roles)}")
        if not await _passes(f"{endpoint.model} streaming", models.streams(connection)):
            return False
        return all(
            [await _passes(f"{endpoint.model} {name}", check(connection)) for name, check in checks.items()]
        )
    finally:
        await connection.close()


async def _passes(name: str, check: Awaitable[None]) -> bool:
    try:
        await check
    except SetupError as error:
        print(f"FAIL  {name}: {error}", flush=True)
        return False
    print(f"ok    {name}", flush=True)
    return True
