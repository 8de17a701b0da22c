"""Vectors for texts, from an OpenAI-compatible endpoint."""

from collections.abc import Sequence

import httpx2
from pydantic import BaseModel, Field, FiniteFloat, SecretStr, ValidationError

from shoutan_common.errors import SetupError
from shoutan_common.llm.errors import ModelDown, ModelError, classify
from shoutan_common.llm.meter import cost_of_call
from shoutan_common.llm.request import estimate_tokens
from shoutan_common.messages.billing import Account, Usage
from shoutan_common.per_runtime import once_per_runtime
from shoutan_common.runtime import Runtime
from shoutan_common.settings import HTTP_URL, EnvironmentSettings

EMBEDDINGS = "embeddings"  # In place of an agent, in the cost records.
BATCH = 10  # Small, as providers cap the texts in one request.


class EmbeddingSettings(EnvironmentSettings):
    embeddings_base_url: str | None = Field(default=None, pattern=HTTP_URL)
    embeddings_model: str = ""
    embeddings_api_key: SecretStr | None = None
    embeddings_min_similarity: float = Field(default=0.4, ge=-1, le=1)


class _Vector(BaseModel):
    index: int
    embedding: list[FiniteFloat] = Field(min_length=1)


class _Reply(BaseModel):
    data: list[_Vector]
    usage: Usage | None = None


class EmbeddingEndpoint:
    def __init__(self, base_url: str, settings: EmbeddingSettings) -> None:
        self._name = settings.embeddings_model
        key = settings.embeddings_api_key
        headers = {"Authorization": f"Bearer {key.get_secret_value()}"} if key else {}
        self._http = httpx2.AsyncClient(base_url=base_url, headers=headers, trust_env=False)

    async def ask(self, texts: Sequence[str], seconds: float) -> _Reply:
        try:
            body = {"model": self._name, "input": texts}
            response = await self._http.post("embeddings", json=body, timeout=seconds)
            if not response.is_success:
                raise classify(response.status_code, response.text)
            reply = _Reply.model_validate_json(response.content)
        except (httpx2.HTTPError, ValidationError) as error:
            raise ModelDown(str(error)) from None
        if len(reply.data) != len(texts):
            raise ModelDown("not one vector a text")
        return reply

    async def aclose(self) -> None:
        await self._http.aclose()


class Embedder:
    """The endpoint, with each call metered."""

    def __init__(self, runtime: Runtime, base_url: str, settings: EmbeddingSettings) -> None:
        self.model = settings.embeddings_model
        self.min_similarity = settings.embeddings_min_similarity
        self._meter = runtime.models.meter
        self._endpoint = EmbeddingEndpoint(base_url, settings)
        runtime.cleanup.push_async_callback(self._endpoint.aclose)

    async def embed(self, texts: Sequence[str], account: Account, seconds: float) -> list[list[float]]:
        price, usage, outcome = await self._meter.admit(self.model), Usage(), "interrupted"
        try:
            reply = await self._endpoint.ask(texts, seconds)
            usage = reply.usage or Usage(prompt_tokens=sum(map(estimate_tokens, texts)), estimated=True)
            outcome = "ok"
            return [vector.embedding for vector in sorted(reply.data, key=lambda vector: vector.index)]
        except ModelError as error:
            outcome = error.outcome
            raise
        finally:
            await self._meter.report(cost_of_call(EMBEDDINGS, self.model, outcome, account, usage, price))


@once_per_runtime
def embedder_of(runtime: Runtime) -> Embedder | None:
    settings = EmbeddingSettings.load()
    if bool(url := settings.embeddings_base_url) != bool(settings.embeddings_model):
        raise SetupError("Set both SHOUTAN_EMBEDDINGS_BASE_URL and SHOUTAN_EMBEDDINGS_MODEL, or neither.")
    return Embedder(runtime, url, settings) if url else None
