"""Every error leaves as RFC 9457 problem details, in Chinese."""

import logging
import math
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from asyncpg import IntegrityConstraintViolationError
from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from nats.errors import Error as NatsError
from redis import RedisError
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import MAX_BODY_SIZE_SCOPE_KEY
from starlette.types import Scope

from shoutan_common.errors import BUSY, UNFORESEEN, ShoutanError
from shoutan_common.logs import trace_id

log = logging.getLogger(__name__)

STATUS_DETAILS = {
    400: "读不懂这个请求的内容。",
    404: "没有这个地址。",
    405: "这个地址不支持这种请求方法。",
}
FAULTS = {
    "missing": "必须填写",
    "string_too_short": "不能为空",
    "string_too_long": "最多 {max_length} 个字",
    "greater_than_equal": "不能小于 {ge}",
    "greater_than": "要大于 {gt}",
    "multiple_of": "要是 {multiple_of} 的倍数",
    "less_than_equal": "不能大于 {le}",
    "literal_error": "只能是 {expected}",
    "json_invalid": "不是有效的 JSON",
}
_FIELDS = {"type": "string", "title": "string", "status": "integer", "detail": "string", "trace_id": "string"}
_SCHEMA = {"type": "object", "properties": {name: {"type": kind} for name, kind in _FIELDS.items()}}
# For the OpenAPI document, in place of FastAPI's own error, which is never sent.
DESCRIPTION = {"description": "An error", "content": {"application/problem+json": {"schema": _SCHEMA}}}


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    body = {
        "title": HTTPStatus(status).phrase,
        "status": status,
        "detail": detail,
        "trace_id": trace_id.get(),
    }
    return JSONResponse({"type": "about:blank"} | body, status, headers, "application/problem+json")


def too_large(scope: Scope) -> JSONResponse:
    """Each route has its own limit."""
    return problem(413, f"请求太大了，最多 {scope[MAX_BODY_SIZE_SCOPE_KEY] // 2**20} MB。")


async def _foreseen(request: Request, error: ShoutanError) -> JSONResponse:
    headers = {"WWW-Authenticate": "Bearer"} if error.status == 401 else {}
    if error.retry_after:
        headers["Retry-After"] = str(math.ceil(error.retry_after))
    return problem(error.status, str(error), headers)


async def _invalid(request: Request, error: RequestValidationError) -> JSONResponse:
    def describe(fault: dict[str, Any]) -> str:
        field = ".".join(part for part in fault["loc"][1:] if isinstance(part, str)) or "请求内容"
        context = fault.get("ctx", {})
        if fault["type"] == "value_error" and not str(context["error"]).isascii():  # Our own words.
            return f"{field}：{context['error']}"
        return f"{field}：{FAULTS.get(fault['type'], '格式不对').format_map(context)}"

    return problem(422, "；".join(map(describe, error.errors()[:10])) + "。")


async def _refused(request: Request, error: HTTPException) -> JSONResponse:
    if error.status_code == 413:
        return too_large(request.scope)
    return problem(error.status_code, STATUS_DETAILS.get(error.status_code, error.detail), error.headers)


async def _outage(request: Request, error: Exception) -> JSONResponse:
    log.warning("a server is out of reach", extra={"cause": repr(error)})
    return problem(503, BUSY, {"Retry-After": "3"})


async def _overtaken(request: Request, error: Exception) -> JSONResponse:
    log.warning("a constraint refused a write", extra={"cause": repr(error)})
    return problem(409, "数据刚刚被修改或删除，请刷新后再试。")


async def _unforeseen(request: Request, error: Exception) -> JSONResponse:
    return problem(500, UNFORESEEN)


HANDLERS: dict[Any, Any] = {
    ShoutanError: _foreseen,
    RequestValidationError: _invalid,
    HTTPException: _refused,
    IntegrityConstraintViolationError: _overtaken,
    **dict.fromkeys((OSError, NatsError, RedisError), _outage),
    Exception: _unforeseen,
}
