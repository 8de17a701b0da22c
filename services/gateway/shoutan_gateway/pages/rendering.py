"""A template as escaped HTML, with the headers that every page needs."""

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, PrefixLoader, StrictUndefined

from shoutan_gateway.pages.assets import GATEWAY, static_url
from shoutan_tournament.sentences import moment

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}


def figure(value: float | None) -> str:
    return "" if value is None else f"{round(value, 4):.10g}"


templates = Environment(
    loader=PrefixLoader({path.parent.name: FileSystemLoader(path) for path in GATEWAY.glob("*/templates")}),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=lambda value: "" if value is None else value,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals["static"] = static_url
templates.filters |= {"figure": figure, "moment": moment}


def render(request: Request, template: str, /, *, status_code: int = 200, **context: object) -> HTMLResponse:
    """`parents/home.html` is the file `parents/templates/home.html`."""
    page = templates.get_template(template).render(context, request=request)
    return HTMLResponse(page, status_code, HEADERS)
