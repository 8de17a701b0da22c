import asyncio
from collections.abc import Awaitable

from fastapi import APIRouter
from sqlalchemy import select

from shoutan_common.errors import Unavailable
from shoutan_gateway.auth.guards import public
from shoutan_gateway.dependencies import RuntimeDep

router = APIRouter(tags=["health"], dependencies=[public])


@router.get("/readyz")
async def ready(runtime: RuntimeDep) -> dict[str, bool]:
    """200 once the servers and every required worker can take work."""
    checks: dict[str, Awaitable[object]] = {
        "database": runtime.db.value(select(1)),
        "nats": runtime.bus.jetstream.account_info(),
        "redis": runtime.redis.ping(),
        **{name: runtime.bus.is_answering(name) for name in runtime.settings.required_workers},
    }
    passed = await asyncio.gather(*map(_passes, checks.values()))
    if missing := [name for name, ok in zip(checks, passed, strict=True) if not ok]:
        raise Unavailable(f"尚未就绪：{', '.join(missing)}")
    return {"ready": True}


async def _passes(check: Awaitable[object]) -> bool:
    try:
        return bool(await asyncio.wait_for(check, timeout=3))
    except Exception:
        return False
