from pydantic import Field

from shoutan_common.per_runtime import once_per_runtime
from shoutan_common.runtime import Runtime
from shoutan_common.settings import EnvironmentSettings


class ChatSettings(EnvironmentSettings):
    chat_context_tokens: int = Field(default=32_768, ge=1_024)  # How much the chat model can read.


@once_per_runtime
def chat_settings(runtime: Runtime) -> ChatSettings:
    return ChatSettings.load()
