"""Short names for what routes are given."""

from typing import Annotated, cast

from fastapi import Depends, Request

from shoutan_common.db import Database
from shoutan_common.runtime import Runtime


# Both are async because FastAPI would run a plain function in a thread.
async def _runtime(request: Request) -> Runtime:
    return cast(Runtime, request.app.state.runtime)


async def _database(request: Request) -> Database:
    return (await _runtime(request)).db


RuntimeDep = Annotated[Runtime, Depends(_runtime)]
Db = Annotated[Database, Depends(_database)]
