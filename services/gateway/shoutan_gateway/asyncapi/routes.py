"""The AsyncAPI document, made from the table of subjects so that it cannot drift."""

from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from shoutan_common.bus.calls import reply_type
from shoutan_common.bus.subjects import ROUTES, answer_subject, controls_subject, ping_subject
from shoutan_common.messages import Call
from shoutan_gateway.auth.guards import public

router = APIRouter(dependencies=[public])

# Subjects that carry no JSON. Each is made by a function, from these parameters.
PLAIN_SUBJECTS: dict[Callable[..., str], list[str]] = {
    answer_subject: ["turn_id"],
    ping_subject: ["service"],
    controls_subject: [],
}


@router.get("/asyncapi.json", include_in_schema=False)
async def asyncapi() -> dict[str, Any]:
    return _document()


@cache
def _document() -> dict[str, Any]:
    replies = {kind: reply_type(kind) for kind in ROUTES if issubclass(kind, Call)}
    refs, schemas = models_json_schema(
        [(kind, "validation") for kind in (*ROUTES, *replies.values())],
        ref_template="#/components/schemas/{model}",
    )

    def channel(address: str | None, kind: type[BaseModel]) -> dict[str, Any]:
        return {"address": address, "messages": {kind.__name__: {"payload": refs[kind, "validation"]}}}

    channels: dict[str, Any] = {
        subject.__name__: {
            "address": subject(*(f"{{{name}}}" for name in names)),
            "description": subject.__doc__,
            "parameters": {name: {} for name in names},
        }
        for subject, names in PLAIN_SUBJECTS.items()
    }
    operations = {}
    for kind, route in ROUTES.items():
        name = route.consumer
        channels[name] = channel(route.subject, kind)
        operation: dict[str, Any] = {"action": "send", "channel": {"$ref": f"#/channels/{name}"}}
        if route.handler:
            operation |= {"action": "receive", "summary": f"Handled by {route.handler}"}
        if kind in replies:
            channels[f"{name}_reply"] = channel(None, replies[kind])
            operation["reply"] = {"channel": {"$ref": f"#/channels/{name}_reply"}}
        operations[name] = operation
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "Shoutan", "version": version("shoutan")},
        "defaultContentType": "application/json",
        "channels": channels,
        "operations": operations,
        "components": {"schemas": schemas["$defs"]},
    }
