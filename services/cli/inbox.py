"""`sidestream inbox` and `sidestream screening`"""

from itertools import islice
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from .app import Db, Json, app
from .cases import Drug, Since, Until, casework
from .output import print_json, print_table, printable

if TYPE_CHECKING:
    from ..cases.screening import ScreeningLog


@app.command()
def inbox(
    tier: Annotated[
        Literal["serious", "possibly_serious", "situation", "unlabelled", "other"] | None,
        typer.Option(help="Only this part of it."),
    ] = None,
    drug: Drug = None,
    situation: Annotated[str | None, typer.Option(metavar="TAG", help="Such as pregnancy.")] = None,
    criterion: Annotated[str | None, typer.Option(metavar="NAME", help="Such as hospitalisation.")] = None,
    label: Annotated[
        Literal["labelled", "related", "unlabelled", "unknown"] | None,
        typer.Option(help="A reaction has this status."),
    ] = None,
    limit: Annotated[int, typer.Option(min=0, max=10**9, metavar="N", help="0 for all.")] = 50,
    db: Db = None,
    json: Json = False,
) -> None:
    """List the posts that wait for a reviewer, the most urgent first."""
    from ..cases.wording import waited

    with casework(db) as (_, work, _):
        waiting = work.inbox(tier=tier, drug=drug, situation=situation, criterion=criterion, label=label)
        rows = []
        for item in islice(waiting, limit or None):
            if json:
                print_json(item)
            else:
                post = item.post
                rows.append(
                    (
                        post.post_id or post.key,
                        ", ".join(post.suspects),
                        "; ".join(item.why),
                        waited(item.waited_s),
                    )
                )
        if not json:
            print_table(None, ["post", "drugs", "why", "waiting"], rows) if rows else print(
                "Nothing is waiting."
            )
            if next(waiting, None):
                print("There are more; raise --limit.")


@app.command()
def screening(
    since: Since = None,
    until: Until = None,
    sign_off: Annotated[bool, typer.Option("--sign-off", help="Sign the period off as it stands.")] = False,
    note: Annotated[str, typer.Option(metavar="TEXT", help="Goes with the sign-off.")] = "",
    db: Db = None,
    json: Json = False,
) -> None:
    """Print the screening log of a period, by default the last 30 days."""
    from ..cases.screening import period_of

    with casework(db) as (_, work, me):
        log = work.screening_log(*period_of(since.date() if since else None, until.date() if until else None))
        if sign_off:
            log = work.sign_off(log, reviewer=me, note=note)
    if json:
        print_json(log)
    else:
        _print_log(log)


def _print_log(log: "ScreeningLog") -> None:
    from msgspec.structs import astuple

    print(f"Screening log, {log.since} to {log.until}")
    print(", ".join(f"{name}: {count:,}" for name, count in log.figures.items()))
    print(f"Cases handed on: {log.handed_on:,}, of which late: {log.handed_on_late:,}\n")
    reviewed = (
        {**log.reviewers, "all": log.reviewed, "serious": log.reviewed_serious} if log.reviewers else {}
    )
    hours = ["median hours", "90% within", "longest"]
    tables = [
        (
            "Sources",
            ["source", "dataset", "posts", "first post", "last post"],
            [astuple(s)[:5] for s in log.sources],
        ),
        (
            "Gaps",
            ["source", "from", "to", "why"],
            [(g.source, g.started_at, g.ended_at, g.reason) for g in log.gaps],
        ),
        (
            "Items reviewed",
            ["by", "items", "case", "not a case", "duplicate", *hours],
            [(name, *astuple(one)) for name, one in reviewed.items()],
        ),
        (
            "Sampled checks",
            ["sample", "by", "checked", "nothing missed", "reaction", "situation", "serious"],
            [(c.kind, c.reviewer, c.checked, *c.found.values()) for c in log.checks],
        ),
    ]
    for title, columns, rows in tables:
        print_table(title, columns, rows) if rows else print(f"{title}: none\n")
    for one in log.sign_offs:
        print(
            printable(f"{one.since} to {one.until} signed off by {one.reviewer} on {one.signed_at:%Y-%m-%d}.")
        )
    if not log.sign_offs:
        print("Not signed off.")
