"""The FastAPI app. Each feature's `routes.py` is found by its name."""

from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI

from shoutan_common.runtime import Runtime
from shoutan_gateway import problems
from shoutan_gateway.auth.early_refusal import RefuseStrangersEarly
from shoutan_gateway.body_limit import LimitBodies
from shoutan_gateway.observe import ObserveRequests
from shoutan_gateway.overload import refuse_overload
from shoutan_gateway.pages.errors import with_error_pages


def create_app(runtime: Runtime) -> FastAPI:
    app = FastAPI(
        title="Shoutan",
        version=version("shoutan"),
        docs_url=None,  # These pages load their scripts from a CDN.
        redoc_url=None,
        dependencies=[Depends(refuse_overload)],
        responses={"default": problems.DESCRIPTION},
        exception_handlers=with_error_pages(problems.HANDLERS),
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.runtime = runtime
    app.add_middleware(RefuseStrangersEarly)
    app.add_middleware(LimitBodies)
    app.add_middleware(ObserveRequests)
    for routes in sorted(Path(__file__).parent.glob("*/routes.py")):
        app.include_router(import_module(f"{__package__}.{routes.parent.name}.routes").router)
    return app
