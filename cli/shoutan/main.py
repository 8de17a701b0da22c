"""The commands. Each imports its own code, so that `--help` and every service start quickly."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from shoutan_common.errors import SetupError, ShoutanError

app = typer.Typer(
    help="Shoutan (手谈): a backend for amateur Go tournaments.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.command()
def up(demo: Annotated[bool, typer.Option("--demo", help="Load a made-up tournament.")] = False) -> None:
    """Start the servers and every service on this machine. Ctrl-C stops them all."""
    from shoutan.launcher.up import run_up

    run_up(demo)


@app.command()
def run(name: Annotated[str, typer.Argument(help="The service, such as gateway or chat.")]) -> None:
    """Run one service, for containers."""
    from shoutan.services import load_service
    from shoutan_common.settings import Settings

    load_service(name).run(Settings.load())


@app.command()
def migrate() -> None:
    """Bring the database up to date. `up` does this by itself."""
    import asyncio

    from alembic.util import CommandError

    from shoutan.launcher.home import running_settings
    from shoutan_common.db.migrate import upgrade

    try:
        asyncio.run(upgrade(running_settings().server_url("database")))
    except CommandError as error:
        raise SetupError(
            f"A later Shoutan has migrated this database ({error}). "
            "Run that version, or restore the backup from before the upgrade."
        ) from None


@app.command()
def doctor() -> None:
    """Try each server and model, and name the fix for what fails."""
    import asyncio

    from shoutan.doctor import examine
    from shoutan.launcher.home import running_settings

    if not asyncio.run(examine(running_settings())):
        raise typer.Exit(1)


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="Where to save it.")]) -> None:
    """Save the database and the uploaded files."""
    from shoutan.backup import back_up

    back_up(file)


@app.command()
def restore(file: Annotated[Path, typer.Argument(help="What `backup` saved.")]) -> None:
    """Load a backup into an empty database."""
    from shoutan import backup

    backup.restore(file)


@app.command()
def parse(file: Annotated[Path, typer.Argument(help="A sheet or a photo.")]) -> None:
    """Print as JSON what the importer reads from a file. Needs no server."""
    from shoutan.parse import print_tables

    print_tables(file)


@app.command("import")
def import_(
    paths: Annotated[list[Path], typer.Argument(help="Sheets and photos, or folders of them.")],
    tournament: Annotated[str, typer.Option("--tournament", "-t", help="The tournament's id or name.")],
    create: Annotated[
        bool, typer.Option("--create", help="Create the tournament if the name is new.")
    ] = False,
    publish: Annotated[bool, typer.Option("--publish", help="Publish the tournament afterwards.")] = False,
    group: Annotated[str | None, typer.Option(help="The group, where the sheet does not say.")] = None,
    round: Annotated[int | None, typer.Option(min=1, max=99, help="The round, likewise.")] = None,
    whole_round: Annotated[
        bool, typer.Option("--whole-round", help="Drop the games of a round that its sheet does not have.")
    ] = False,
) -> None:
    """Import sheets over NATS. Exits with 1 if any is not imported."""
    from shoutan.batch import run_import

    options = {"group": group, "round": round, "whole_round": whole_round}
    if not run_import(paths, tournament, options, create=create, publish=publish):
        raise typer.Exit(1)


@app.command()
def course(folder: Annotated[Path, typer.Argument(help="The course's folder, or a zip of it.")]) -> None:
    """Import a course for the tutor. Importing it again keeps learners' progress."""
    from shoutan.courses import run_course_import

    run_course_import(folder)


@app.command()
def ask(
    question: str,
    tournament: Annotated[
        str | None,
        typer.Option("--tournament", "-t", help="Its id or name. By default, the newest published."),
    ] = None,
) -> None:
    """Ask a question as a parent would."""
    from shoutan.ask import run_ask

    run_ask(question, tournament)


@app.command("eval")
def evaluate(
    marks: Annotated[
        Path | None, typer.Option(help="Marked answers to try grading on, as JSON lines.")
    ] = None,
    limit: Annotated[int, typer.Option(min=2, help="How many of them.")] = 40,
) -> None:
    """Judge the configured model: quality, tokens, cost and time for each agent."""
    from shoutan.evaluation import run_eval

    run_eval(marks, limit)


def main() -> None:
    try:
        app(prog_name="shoutan")
    except (SetupError, ShoutanError) as error:
        sys.exit(str(error))
