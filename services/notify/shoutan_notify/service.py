"""The event that notify handles."""

from shoutan_common.jobs import Worker
from shoutan_common.messages.imports import RoundPublished
from shoutan_common.runtime import Runtime
from shoutan_common.service import Service
from shoutan_common.wechat.template import template_of
from shoutan_notify.rounds import announce_round


async def check_settings(runtime: Runtime) -> None:
    template_of(runtime)


service = Service(
    "notify",
    # One round at a time, since WeChat refuses two sends to one user at once. Ten attempts span ten minutes.
    workers=[Worker(RoundPublished, announce_round, concurrency=1, attempts=10)],
    startup=[check_settings],
)
