"""Which models a role may use, from the settings."""

from dataclasses import dataclass

import httpx2
from pydantic import SecretStr

from shoutan_common.errors import SetupError
from shoutan_common.llm.errors import KeyRejected
from shoutan_common.settings import ModelChoice, Provider, Role, Settings


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    model: str
    api_key: SecretStr | None = None
    provider: Provider | None = None

    @property
    def key(self) -> str:
        return self.api_key.get_secret_value() if self.api_key else "none"  # Local servers ignore it.

    def without_key(self, text: str) -> str:
        """Some providers quote the key in their errors."""
        return text.replace(self.key, "***") if self.api_key else text

    async def model_owners(self) -> set[str]:
        """Who the server says owns its models; empty if it does not say. Costs no tokens."""
        try:
            async with httpx2.AsyncClient(timeout=3, trust_env=False) as http:
                headers = {"Authorization": f"Bearer {self.key}"}
                response = await http.get(f"{self.base_url}/models", headers=headers)
            if response.status_code == 401:
                raise KeyRejected("HTTP 401")
            return {model["owned_by"] for model in response.json()["data"]}
        except (httpx2.HTTPError, ValueError, LookupError, TypeError):
            return set()


def endpoints_for(settings: Settings, role: Role) -> list[Endpoint]:
    """The role's model, then its fallback. Empty when it has none."""
    own = settings.llm_roles.get(role)
    if role == "vision":  # Most models cannot see, so the main ones never stand in.
        choices = [own, own.fallback] if own else []
    else:
        main = ModelChoice() if settings.llm_model else None
        choices = [own or main, (own and own.fallback) or settings.llm_fallback]
    return [_resolve(settings, role, choice) for choice in choices if choice]


def _resolve(settings: Settings, role: Role, choice: ModelChoice) -> Endpoint:
    base_url, model = choice.base_url or settings.llm_base_url, choice.model or settings.llm_model
    if not (base_url and model):
        raise SetupError(f"A model chosen for the {role} role lacks a base URL or a model name.")
    # The main key goes to the main provider and to no other.
    is_main = base_url == settings.llm_base_url
    return Endpoint(
        base_url.rstrip("/").removesuffix("/chat/completions"),
        model,
        choice.api_key or (settings.llm_api_key if is_main else None),
        choice.provider or (settings.llm_provider if is_main else None),
    )
