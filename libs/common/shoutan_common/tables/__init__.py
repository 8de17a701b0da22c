"""The schema, one module a feature. Each table's docstring names the service that writes it."""

from datetime import UTC, datetime


def now() -> datetime:
    return datetime.now(UTC)
