from shoutan_common.moderation.controls import controls_of
from shoutan_common.runtime import Runtime
from shoutan_common.wechat import wechat_of
from shoutan_gateway.auth.accounts import guests_allowed
from shoutan_gateway.safety.rate_limits import limiter_of


async def prepare_safety(runtime: Runtime) -> None:
    """So that a bad setting stops the start, and not somebody's login."""
    guests_allowed(runtime)
    limiter_of(runtime)
    wechat_of(runtime)
    await controls_of(runtime)
