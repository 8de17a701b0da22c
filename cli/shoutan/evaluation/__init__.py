"""`shoutan eval`: the real agents on the operator's own model, in a throwaway system of their own."""

import asyncio
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from os import environ
from pathlib import Path

from sqlalchemy import text

from shoutan.api import Api, open_api
from shoutan.doctor.models import probe
from shoutan.evaluation import chat, grading, reading
from shoutan.evaluation.trial import Trial
from shoutan.launcher.home import Home
from shoutan.launcher.up import SHOUTAN
from shoutan_common.errors import SetupError, ShoutanError
from shoutan_common.llm.connection import Connection
from shoutan_common.llm.endpoints import endpoints_for
from shoutan_common.net import free_port
from shoutan_common.runtime import Runtime, open_runtime
from shoutan_common.settings import Settings

HEADER = ("Trial", "Quality", "Calls", "Tokens", "Yuan", "Median seconds")
_SPENT = text(
    "SELECT count(*), coalesce(sum(prompt_tokens + completion_tokens), 0), coalesce(sum(yuan), 0) FROM costs"
)
_BUSY = text("SELECT count(*) FROM jobs WHERE ended_at IS NULL AND subject = ANY(:subjects)")


def run_eval(marks: Path | None, limit: int) -> None:
    settings = Settings.load()
    if not settings.llm_model:
        raise SetupError("There is no model to judge. Set SHOUTAN_LLM_BASE_URL and SHOUTAN_LLM_MODEL.")
    papers = grading.read_papers(marks, limit) if marks else []
    asyncio.run(_require_an_answer(settings))
    with _throwaway_system() as private, open_api(private) as api:
        asyncio.run(_report(private, api, papers))
    if not papers:
        print("\nGrading was not tried. Give --marks a file of marked answers.")


async def _require_an_answer(settings: Settings) -> None:
    """A wrong key or address would otherwise be reported as a model that gets everything wrong."""
    connection = Connection(endpoints_for(settings, "chat")[0])
    try:
        await probe(connection, "Say hello.")
    finally:
        await connection.close()


async def _report(settings: Settings, api: Api, papers: list[grading.Paper]) -> None:
    async with open_runtime(settings) as runtime:
        trials = [
            *chat.trials(api),
            *reading.trials(runtime),
            *([grading.trial(runtime, papers)] if papers else []),
        ]
        _print(*HEADER)
        _print(*["---"] * len(HEADER))
        for trial in trials:
            await _run(runtime, trial)


async def _run(runtime: Runtime, trial: Trial) -> None:
    scores: list[float | None] = []
    before, seconds, causes = await _spent(runtime), [], Counter[str]()
    for case in trial.cases:
        began = time.perf_counter()
        try:
            scores.append(await case())
        except ShoutanError as error:
            scores.append(None)
            causes[type(error).__name__] += 1
        seconds.append(time.perf_counter() - began)
    calls, tokens, yuan = (now - then for now, then in zip(await _spent(runtime), before, strict=True))
    quality = "; ".join([trial.judge(scores), *(f"{count} failed ({why})" for why, count in causes.items())])
    _print(trial.name, quality, calls, tokens, f"{yuan:.4f}", f"{statistics.median(seconds):.2f}")


async def _spent(runtime: Runtime) -> tuple[Decimal, ...]:
    """Once billing has caught up. The demo's own digest gets half a minute to be out of the way."""
    for _ in range(300):
        if not await runtime.db.value(_BUSY, {"subjects": ["events.token_cost", "jobs.digest"]}):
            break
        await asyncio.sleep(0.1)
    return tuple(await runtime.db.row(_SPENT))


def _print(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


@contextmanager
def _throwaway_system() -> Iterator[Settings]:
    """It takes the operator's model settings and nothing else, so their data is out of its reach."""
    for name in [name for name in environ if name.upper().startswith("SHOUTAN_")]:
        if not name.upper().startswith(("SHOUTAN_LLM_", "SHOUTAN_CONDA_")):
            del environ[name]
    with tempfile.TemporaryDirectory() as folder:
        own = {"SHOUTAN_HOME": folder, "SHOUTAN_PORT": str(free_port())}
        with subprocess.Popen([*SHOUTAN, "up", "--demo"], env=environ | own, stdout=subprocess.PIPE) as up:
            try:
                if not any(b"is ready" in line for line in up.stdout or ()):
                    raise SetupError("The system to try the model in did not start.")
                yield Settings.load(Home(Path(folder)).addresses)
            finally:
                up.terminate()
