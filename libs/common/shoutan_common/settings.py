"""Settings that several services read. A feature's own settings live beside that feature."""

from decimal import Decimal
from pathlib import Path
from typing import Literal, Self

from platformdirs import user_data_path
from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from shoutan_common.errors import SetupError

Role = Literal[
    "chat", "pairings", "promotions", "vision", "digest", "tournament", "summary", "tutor", "grading"
]
Provider = Literal["deepseek", "glm", "qwen", "kimi", "vllm", "ollama", "llamacpp", "generic"]
HTTP_URL = r"^https?://[^/\s]+"


class EnvironmentSettings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="SHOUTAN_", env_nested_delimiter="__", env_ignore_empty=True, extra="ignore"
    )

    @classmethod
    def load(cls, env_file: Path | None = None) -> Self:
        """Read the environment, naming each bad variable but never its value, which may be a secret."""
        try:
            return cls(_env_file=env_file)
        except SettingsError as error:
            raise SetupError(f"Bad setting: {error}") from None
        except ValidationError as error:
            faults = (
                f"SHOUTAN_{'__'.join(map(str, fault['loc'])).upper()}: {fault['msg']}"
                if fault["loc"]
                else fault["msg"].removeprefix("Value error, ")
                for fault in error.errors()
            )
            raise SetupError(f"Bad setting. {'; '.join(faults)}") from None


class ModelChoice(BaseModel):
    """A model other than the main one. Without a base URL it is served by the main provider."""

    model_config = ConfigDict(extra="forbid")

    model: str | None = None
    base_url: str | None = Field(default=None, pattern=HTTP_URL)
    api_key: SecretStr | None = None
    provider: Provider | None = None


class RoleChoice(ModelChoice):
    fallback: ModelChoice | None = None


class Settings(EnvironmentSettings):
    home: Path = Field(default_factory=lambda: user_data_path("shoutan"))
    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=1, le=65535)
    public_url: str | None = Field(default=None, pattern=HTTP_URL)
    admin_token: SecretStr | None = None
    welcome_coins: int = Field(default=100, ge=0, le=1_000_000_000)
    daily_budget_yuan: Decimal = Field(default=Decimal(100), ge=0)

    database_url: SecretStr | None = None
    nats_url: SecretStr | None = None
    redis_url: SecretStr | None = None
    nats_replicas: int = Field(default=1, ge=1, le=5)
    upload_days: int = Field(default=730, ge=1, le=36_500)

    llm_base_url: str | None = Field(default=None, pattern=HTTP_URL)
    llm_api_key: SecretStr | None = None
    llm_model: str | None = None
    llm_provider: Provider | None = None
    llm_fallback: ModelChoice | None = None
    llm_roles: dict[Role, RoleChoice] = {}

    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"
    metrics_host: str = "127.0.0.1"
    metrics_port: int | None = None
    required_workers: list[str] = []

    @model_validator(mode="after")
    def _model_is_whole(self) -> Self:
        if bool(self.llm_base_url) != bool(self.llm_model):
            raise ValueError("Set both SHOUTAN_LLM_BASE_URL and SHOUTAN_LLM_MODEL, or neither.")
        return self

    @property
    def local_url(self) -> str:
        """The gateway as this machine reaches it."""
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"

    def server_url(self, server: Literal["database", "nats", "redis"]) -> str:
        url: SecretStr | None = getattr(self, f"{server}_url")
        if url is None:
            raise SetupError(f"SHOUTAN_{server.upper()}_URL is not set. Set it, or start `shoutan up`.")
        return url.get_secret_value()


def unreachable(server: str, url: str, cause: BaseException) -> SetupError:
    address = url.rpartition("@")[2].rpartition("//")[2].partition("?")[0]
    return SetupError(
        f"Cannot connect to the {server} server at {address}: {str(cause) or type(cause).__name__}. "
        f"Start it, or correct SHOUTAN_{server.upper()}_URL."
    )
