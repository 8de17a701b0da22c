"""JSON logs. Every line carries the id of the request that caused it, whichever service writes it."""

import logging
from contextvars import ContextVar
from datetime import UTC, datetime

import orjson

trace_id: ContextVar[str] = ContextVar("trace_id", default="")

_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "color_message"}


class JsonFormatter(logging.Formatter):
    def __init__(self, service: str) -> None:
        super().__init__()
        self._service = service

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "service": self._service,
            "trace_id": trace_id.get(),
            "event": record.getMessage(),
        } | {name: value for name, value in vars(record).items() if name not in _STANDARD_FIELDS}
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return orjson.dumps(line, default=str).decode()


def configure_logs(service: str, level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter(service))
    # Libraries stay at WARNING: below it, HTTP clients log whole URLs, which can hold secrets.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for package in ("shoutan_common", "shoutan_tournament", f"shoutan_{service}"):
        logging.getLogger(package).setLevel(level)
