from uuid import UUID

from fastapi import Request

from shoutan_common.moderation import check_input
from shoutan_common.moderation.controls import controls_of
from shoutan_common.runtime import Runtime
from shoutan_gateway.safety.rate_limits import AI_BY_ADDRESS, AI_BY_USER, address_of, limiter_of


async def admit(runtime: Runtime, request: Request, user_id: UUID, text: str) -> None:
    """Call before a user's text is stored, paid for or given to a model. The cheapest check is first."""
    (await controls_of(runtime)).require_ai()
    await limiter_of(runtime).spend({AI_BY_USER: user_id, AI_BY_ADDRESS: address_of(request)})
    await check_input(runtime, user_id, text)
