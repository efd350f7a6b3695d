"""`sidestream dead-letters`"""

import sys
from functools import partial
from typing import Annotated

import typer

from ._group import Group
from .app import Db, Json, Models, app
from .output import print_json, print_table

dead_letters = typer.Typer(cls=Group, help="List the records that were set aside, or try them again.")
app.add_typer(dead_letters, name="dead-letters")

_SHOWN_TO_PEOPLE = 50

Limit = Annotated[
    int | None, typer.Option(min=1, metavar="N", help=f"By default {_SHOWN_TO_PEOPLE}, or all as JSON.")
]
Raw = Annotated[bool, typer.Option("--raw", help="Include the records, and so people's words.")]


@dead_letters.callback(invoke_without_command=True)
def list_by_default(
    context: typer.Context, limit: Limit = None, raw: Raw = False, db: Db = None, json: Json = False
) -> None:
    if context.invoked_subcommand is None:
        list_(limit, raw, db, json)
    else:  # options count on either side of the subcommand
        context.default_map = {context.invoked_subcommand: context.params}


@dead_letters.command("list")
def list_(limit: Limit = None, raw: Raw = False, db: Db = None, json: Json = False) -> None:
    """List them, newest first, each with its origin and reason."""
    from ...config import load_settings
    from ..store import open_store
    from ..store.letters import list_letters

    most = min(limit, sys.maxsize) if limit else None if json else _SHOWN_TO_PEOPLE
    with open_store(load_settings(db=db), create=False) as store, store.read() as connection:
        letters = list_letters(connection, most, raw=raw)
        if json:
            for letter in letters:
                print_json(letter)
            return
        columns = ["origin", "line", "post_id", "reason", "retryable", *["raw"] * raw]
        rows = [[letter[name] for name in columns] for letter in letters]
    if rows:
        print_table("Newest dead letters", columns, rows)
    else:
        print("No dead letters.")


@dead_letters.command()
def retry(
    kafka: Annotated[bool, typer.Option("--kafka", help="Send them to the workers, through Kafka.")] = False,
    db: Db = None,
    models: Models = None,
    json: Json = False,
) -> None:
    """Run again the posts on which a stage or the database failed. For the rest, mend and replay the file."""
    from ...config import load_settings
    from ...streams.messages import OUTCOMES
    from ...streams.pipeline import load_stages
    from ...streams.pool import StagePool
    from ..store import open_store
    from ..store.letters import retry_letters

    settings = load_settings(db=db, models=models)
    with open_store(settings, create=False, patient=True) as store:
        if kafka:
            from ..scaled.sending import resend_letters

            sent = resend_letters(store)
            if json:
                print_json({"retried": sent})
            else:
                print(f"Sent {sent:,} to the workers. Each leaves the list when it is stored.")
            return
        totals = retry_letters(store, StagePool(partial(load_stages, settings)))
    if json:
        print_json({"retried": totals.total(), **{str(outcome): totals[outcome] for outcome in OUTCOMES}})
    elif totals:
        print(f"Retried {totals.total():,}: {totals['stored']:,} stored, {totals['dead_lettered']:,} failed.")
    else:
        print("Nothing can be retried. For a record that could not be read, mend its file and replay it.")
