"""`sidestream cases`"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ._group import Group
from ._sources import stored_source
from .app import Db, Json, app
from .output import print_json, print_table, printable, warn

if TYPE_CHECKING:
    from ..cases.casework import Casework
    from ..cases.record import Case
    from ..store import Store

cases = typer.Typer(cls=Group, help="Open cases from posts, and hand them on as files.", no_args_is_help=True)
app.add_typer(cases, name="cases")

CaseId = Annotated[str, typer.Argument(metavar="CASE", help="The case's id.")]
Drug = Annotated[str | None, typer.Option(metavar="NAME", help="This suspect drug, under any name.")]
Since = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="DAY", help="From this day.")]
Until = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="DAY", help="To its end.")]


@contextmanager
def casework(db: str | None) -> Iterator[tuple["Store", "Casework", str]]:
    """The database, its cases, and who is at this machine."""
    from ...config import load_settings
    from ..cases.casework import Casework
    from ..review.audit import local_actor
    from ..store import open_store
    from ..vocabulary.names import Names

    with open_store(load_settings(db=db), create=False) as store:
        yield store, Casework(store, Names(store)), local_actor()


@cases.command("open")
def open_case(
    post: Annotated[str, typer.Argument(metavar="POST", help="A post's id, or its key.")],
    source: Annotated[str | None, typer.Option(metavar="NAME", help="The post's platform.")] = None,
    db: Db = None,
    json: Json = False,
) -> None:
    """Open a case, filled in from the models and the reviewers' decisions.

    A post has one case. Opening it again gives that case, with any edit added as a follow-up.
    """
    with casework(db) as (store, work, me):
        case = work.open(post, stored_source(store, source), reviewer=me)
        _print_case(case, json=json)
        for match in work.duplicates(case):
            warn(f"Case {match.case_id} may be a duplicate: {match.why.replace('_', ' ')}.")


@cases.command("list")
def list_cases(
    state: Annotated[
        Literal["open", "ready", "draft", "complete", "exported", "nullified", "merged", "erased"] | None,
        typer.Option(help="`open` is draft or complete. `ready` waits to be handed on."),
    ] = None,
    overdue: Annotated[bool, typer.Option("--overdue", help="Only open cases past their due date.")] = False,
    drug: Drug = None,
    owner: Annotated[str | None, typer.Option(metavar="NAME", help="This reviewer's.")] = None,
    db: Db = None,
    json: Json = False,
) -> None:
    """List the cases, the soonest due first."""
    with casework(db) as (_, work, _):
        found = work.find(state=state, overdue=overdue, drug=drug, owner=owner)
    if json:
        for case in found:
            print_json(case)
    elif found:
        rows = [
            (c.id, c.state, c.day_zero, f"{c.due}{' OVERDUE' * c.overdue}", c.serious, ", ".join(c.drugs),
             ", ".join(c.reactions), c.owner)
            for c in found
        ]  # fmt: skip
        print_table(None, ["case", "state", "day 0", "due", "serious", "drugs", "reactions", "owner"], rows)
    else:
        print("No cases. `sidestream inbox` lists the posts that wait, and `cases open POST` opens one.")


@cases.command()
def show(case_id: CaseId, db: Db = None, json: Json = False) -> None:
    """Print a case, with its narrative."""
    with casework(db) as (_, work, _):
        case = work.get(case_id)
    _print_case(case, json=json)
    if not json:
        print(f"\n{printable(case.narrative)}")


@cases.command()
def complete(
    case_id: CaseId,
    note: Annotated[str, typer.Option(metavar="TEXT", help="Needed if a validity criterion is unmet.")] = "",
    db: Db = None,
    json: Json = False,
) -> None:
    """Say that you have checked a case, and that it may be handed on."""
    with casework(db) as (_, work, me):
        _print_case(work.complete(work.get(case_id), reviewer=me, note=note), json=json)


@cases.command()
def nullify(
    case_id: CaseId,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="It goes to the receiver.")],
    db: Db = None,
    json: Json = False,
) -> None:
    """Withdraw a case for good. If it was exported, export it again to tell the receiver."""
    with casework(db) as (_, work, me):
        _print_case(work.nullify(work.get(case_id), reason, reviewer=me), json=json)


@cases.command()
def export(
    format: Annotated[Literal["e2b", "cioms", "json"], typer.Option(help="`cioms` is a page to print.")],
    output: Annotated[Path, typer.Option(metavar="FILE", help="It is replaced whole or not at all.")],
    named: Annotated[list[str] | None, typer.Argument(metavar="[CASE]...", help="By default all.")] = None,
    draft: Annotated[
        bool, typer.Option("--draft", help="Allow cases that no reviewer has completed.")
    ] = False,
    ready: Annotated[bool, typer.Option("--ready", help="Only those that wait to be handed on.")] = False,
    db: Db = None,
    json: Json = False,
) -> None:
    """Write cases as an E2B(R3) batch, CIOMS I forms or JSON. Nothing is submitted."""
    with casework(db) as (_, work, me):
        done = work.export(output, format, named or (), reviewer=me, draft=draft, ready=ready)
    for warning in done.warnings:
        warn(warning)
    if json:
        print_json(done)
    else:
        warn(f"Wrote {len(done.cases):,} case{'s' * (len(done.cases) != 1)} to {output}.")


def _print_case(case: "Case", *, json: bool) -> None:
    from ..cases.wording import VALIDITY, listed

    if json:
        print_json(case)
        return
    about = listed([one.term or one.words for one in case.reactions]) or "No reaction"
    drugs = listed([drug.name for drug in case.suspects]) or "no suspect drug"
    print(f"Case {case.id} ({case.state}, version {case.version})")
    if case.state != "erased":
        print(printable(f"{about} with {drugs}; {'serious' if case.serious else 'not serious'}."))
        print(f"Day 0 is {case.day_zero}, and it is due on {case.due}{' (overdue)' * case.overdue}.")
        if unmet := case.validity.unmet:
            print(f"It lacks {listed([VALIDITY[name] for name in unmet])}.")
