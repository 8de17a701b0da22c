from typing import Any

from shoutan_common.jobs import Worker

WORKERS: list[Worker[Any]] = []
