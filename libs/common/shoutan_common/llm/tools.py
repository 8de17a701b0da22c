"""Functions that a model may call."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from shoutan_common.errors import ShoutanError

log = logging.getLogger(__name__)

Arguments = TypeVar("Arguments", bound=BaseModel)


@dataclass(frozen=True)
class Tool(Generic[Arguments]):
    """The docstring of the arguments' class tells the model when to use it."""

    name: str
    arguments: type[Arguments]
    function: Callable[[Arguments], Awaitable[str]]

    @property
    def declaration(self) -> dict[str, Any]:
        return declare(self.name, self.arguments)

    async def call(self, arguments: str) -> str:
        """Never raises at the model: a failure is explained in the reply."""
        try:
            parsed = self.arguments.model_validate_json(arguments)
        except ValidationError as error:
            return f"参数有误：{describe_faults(error)}"
        try:
            return await self.function(parsed)
        except ShoutanError as error:
            return str(error)
        except Exception:
            log.exception("tool raised", extra={"tool": self.name})
            return "查询暂时失败，无法确认这项信息。"


@cache
def declare(name: str, arguments: Any) -> dict[str, Any]:
    """A tool as a request lists it, from the pydantic class of its arguments."""
    schema = _without_titles(arguments.model_json_schema())
    function = {"name": name, "description": schema.pop("description", ""), "parameters": schema}
    return {"type": "function", "function": function}


def describe_faults(error: ValidationError) -> str:
    faults = error.errors()[:20]
    return "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in faults)


def _without_titles(schema: Any) -> Any:
    """pydantic's titles repeat the field names, and would be paid for in every prompt."""
    if isinstance(schema, list):
        return [_without_titles(item) for item in schema]
    if isinstance(schema, dict):
        return {k: _without_titles(v) for k, v in schema.items() if not (k == "title" and isinstance(v, str))}
    return schema
