from fastapi import APIRouter
from pydantic import BaseModel, Field

from shoutan_common.moderation import AI_LABEL
from shoutan_common.moderation.controls import controls_of
from shoutan_common.per_runtime import once_per_runtime
from shoutan_common.runtime import Runtime
from shoutan_common.settings import EnvironmentSettings
from shoutan_common.wechat import wechat_of
from shoutan_gateway.auth.accounts import guests_allowed
from shoutan_gateway.auth.guards import public
from shoutan_gateway.dependencies import RuntimeDep

router = APIRouter(tags=["status"])


class FilingSettings(EnvironmentSettings):
    ai_filing: str | None = None


class Status(BaseModel):
    chat_enabled: bool = Field(description="False while the AI switch is off.")
    guest_login: bool
    wechat_login: bool
    ai_label: str = Field(description="To be shown beside generated text.")
    ai_filing: str | None = Field(description="The algorithm's filing number, which must be displayed.")


@once_per_runtime
def _filing(runtime: Runtime) -> str | None:
    return FilingSettings.load().ai_filing


@router.get("/api/status", dependencies=[public])
async def status(runtime: RuntimeDep) -> Status:
    return Status(
        chat_enabled=(await controls_of(runtime)).ai_enabled,
        guest_login=guests_allowed(runtime),
        wechat_login=wechat_of(runtime) is not None,
        ai_label=AI_LABEL,
        ai_filing=_filing(runtime),
    )
