"""The services, by name."""

from importlib import import_module
from typing import TYPE_CHECKING, cast

from shoutan_common.errors import SetupError

if TYPE_CHECKING:
    from shoutan_common.service import Service

WORKERS = ("chat", "extract", "ocr", "compress", "billing", "tutor", "notify")
SERVICES = ("gateway", *WORKERS)


def load_service(name: str) -> "Service":
    if name not in SERVICES:
        raise SetupError(f"There is no service named {name}. Choose from: {', '.join(SERVICES)}.")
    return cast("Service", import_module(f"shoutan_{name}.service").service)
