"""`sidestream alerts`"""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from .app import Db, Json, app
from .output import print_json, print_table, printable, warn
from .status import troubles

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from ..signals.alerts import Alert
    from ..store import Store

_SHOWN_AFTER_A_RUN = 10


@app.command()
def alerts(
    everything: Annotated[
        bool, typer.Option("--all", help="Also those that were reviewed or withdrawn.")
    ] = False,
    kind: Annotated[Literal["spike", "serious"] | None, typer.Option(help="Only this kind.")] = None,
    dataset: Annotated[str | None, typer.Option(metavar="NAME", help="Only this dataset's.")] = None,
    db: Db = None,
    json: Json = False,
) -> None:
    """List the open alerts: spikes and serious reports, newest first."""
    from ...config import load_settings
    from ..notifications.deliveries import read_failures
    from ..signals.alerts import IS_OPEN, read_alerts
    from ..signals.job import detect
    from ..store import open_store, tables
    from ..store.health import read_sources

    conditions = [] if everything else [IS_OPEN]
    conditions += [tables.alerts.c.kind == kind] if kind else []
    conditions += [] if dataset is None else [tables.alerts.c.dataset == dataset]
    with open_store(load_settings(db=db), create=False) as store:
        detect(store)  # posts may have been erased since, or a run killed
        with store.read() as connection:
            found = read_alerts(connection, *conditions)
            if json:
                _print_records(connection, found, store.settings.public_url)
            elif found:
                _print_tables(found)
            else:
                print("No alerts." if everything else "No open alerts.")
            _warn_of_warm_up(connection, dataset)
            for trouble in troubles(read_sources(connection), read_failures(connection)):
                warn(trouble)


@app.command()
def disproportionate(
    drug: Annotated[str, typer.Argument(metavar="DRUG", help="Under any of its names.")],
    within: Annotated[
        str | None, typer.Option(metavar="CLASS", help="Compare it with this class, not with all drugs.")
    ] = None,
    dataset: Annotated[str | None, typer.Option(metavar="NAME", help="Only this dataset's posts.")] = None,
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="The most reactions to list.")] = 20,
    db: Db = None,
    json: Json = False,
) -> None:
    """Rank a drug's reactions that are out of proportion, and not on its label."""
    from ...config import load_settings
    from ..signals.disproportionality import rank_unlabelled
    from ..signals.job import count_changes
    from ..store import open_store
    from ..vocabulary import Names

    with open_store(load_settings(db=db), create=False) as store:
        count_changes(store)
        names = Names(store)
        generic, peers = names.generic(drug), within and names.generic(within)
        with store.read() as connection:
            ranking = rank_unlabelled(connection, generic, within=peers, dataset=dataset, limit=limit)
    if not ranking.has_label:
        warn(f"No label of {generic} has been imported, so reactions that are on it are listed too.")
    against = f"{generic}, against {f'its class ({peers})' if peers else 'all stored drugs'}"
    if json:
        for ranked in ranking.reactions:
            print_json(ranked)
    elif ranking.reactions:
        rows = [
            (
                r.concept,
                r.people,
                r.serious,
                r.measures.prr and r.measures.prr.value,
                r.measures.ic and r.measures.ic.low,
            )
            for r in ranking.reactions
        ]
        print_table(against, ["reaction", "people", "serious posts", "PRR", "IC, lower bound"], rows)
    else:
        print(printable(f"Nothing is out of proportion for {against}."))


def print_open_alerts(store: "Store", dataset: str, *, json: bool) -> None:
    """After a run: a dataset's newest open alerts for people, and any warm-up on stderr."""
    from ..signals.alerts import IS_OPEN, KINDS, read_alerts
    from ..store.tables import alerts as table

    with store.read() as connection:
        for kind in () if json else KINDS:
            own = IS_OPEN, table.c.dataset == dataset, table.c.kind == kind
            found = read_alerts(connection, *own, limit=_SHOWN_AFTER_A_RUN + 1)
            _print_tables(found[:_SHOWN_AFTER_A_RUN])
            if len(found) > _SHOWN_AFTER_A_RUN:
                print("`sidestream alerts` lists the rest.")
        _warn_of_warm_up(connection, dataset)


def _print_records(connection: "Connection", found: list["Alert"], public_url: str) -> None:
    from msgspec.structs import asdict

    from ..signals.alerts import evidence
    from ..signals.disproportionality import read_disproportionality

    pairs = {(alert.drug or "", alert.concept_id or "") for alert in found}
    measures = read_disproportionality(connection, pairs)
    for alert in found:
        post_ids = [row.post_id for row in connection.execute(evidence(alert.id)) if row.post_id]
        measured = measures[alert.drug or "", alert.concept_id or ""]
        extras = {"disproportionality": measured, "post_ids": post_ids, "link": alert.link(public_url)}
        print_json(asdict(alert) | extras)


def _print_tables(found: list["Alert"]) -> None:
    if spikes := [alert for alert in found if alert.kind == "spike"]:
        rows = [(*_what(a), _day(a, first=True), a.observed, a.expected, a.label, _notes(a)) for a in spikes]
        print_table("Spikes", ["drug", "reaction", "since", "people", "expected", "label", "notes"], rows)
    if serious := [alert for alert in found if alert.kind == "serious"]:
        reports = [(*_what(a), _day(a, first=False), a.observed, a.label, _notes(a)) for a in serious]
        print_table("Serious reports", ["drug", "reaction", "latest", "people", "label", "notes"], reports)


def _what(alert: "Alert") -> tuple[str, str]:
    return alert.drug or (
        "all drugs" if alert.kind == "spike" else "none named"
    ), alert.concept or "not coded"


def _day(alert: "Alert", *, first: bool) -> str:
    moment = alert.started_at if first else alert.last_at
    return moment.date().isoformat() if moment else "undated"


def _notes(alert: "Alert") -> str:
    notes = [alert.state != "open" and alert.state, alert.one_thread and "one thread", alert.dataset]
    if alert.posts_withheld:
        notes.append(f"no evidence was kept of {alert.posts_withheld} of {alert.posts} posts")
    return "; ".join(note for note in (*notes, *alert.changes) if note)


def _warn_of_warm_up(connection: "Connection", dataset: str | None) -> None:
    from ..signals.coverage import warm_up

    for stream in warm_up(connection):
        if dataset in (None, stream.dataset):
            name = " in ".join(filter(None, (stream.source, stream.dataset)))
            days = f"{stream.days_left} day{'s' * (stream.days_left != 1)}"
            warn(f"Warming up{name and f' ({name})'}: {days} left before spikes can be detected.")
