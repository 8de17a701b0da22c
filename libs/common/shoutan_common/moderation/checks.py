"""Checks of a whole text."""

from uuid import UUID

from shoutan_common.moderation.controls import controls_of
from shoutan_common.moderation.errors import RiskyInput, RiskyOutput
from shoutan_common.moderation.findings import PASS, listed, record, worst
from shoutan_common.moderation.sec_check import SecCheck
from shoutan_common.runtime import Runtime
from shoutan_common.tables.safety import Direction


async def check_input(runtime: Runtime, user_id: UUID, text: str) -> None:
    if await _is_risky(runtime, user_id, text, "input"):
        raise RiskyInput


async def check_output(runtime: Runtime, user_id: UUID, text: str) -> None:
    """For a model's text that is not streamed."""
    if await _is_risky(runtime, user_id, text, "output"):
        raise RiskyOutput


async def _is_risky(runtime: Runtime, user_id: UUID, text: str, direction: Direction) -> bool:
    controls = await controls_of(runtime)
    finding = listed(controls.risky_words.find(text), "risky")
    if finding == PASS:
        sec_check = await SecCheck.for_user(runtime, user_id)
        by_wechat = await sec_check.judge(text) if sec_check else PASS
        finding = worst([by_wechat, listed(controls.review_words.find(text), "review")])
    await record(runtime.db, finding, direction, text, user_id, turn_id=None)
    return finding.verdict == "risky"
