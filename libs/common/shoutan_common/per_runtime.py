"""A feature's state, made once for each running service."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar, cast

from shoutan_common.runtime import Runtime

Part = TypeVar("Part")


def once_per_runtime(build: Callable[[Runtime], Part]) -> Callable[[Runtime], Part]:
    """Like `cached_property`, for a feature that `Runtime` need not know about."""
    name = f"{build.__module__}.{build.__qualname__}"

    @wraps(build)
    def part_of(runtime: Runtime) -> Part:
        if name not in vars(runtime):
            vars(runtime)[name] = build(runtime)
        return cast(Part, vars(runtime)[name])

    return part_of
