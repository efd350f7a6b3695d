"""`sidestream status`"""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...config import UserError
from .app import Db, Json, app
from .output import print_json, print_table, printable, warn

if TYPE_CHECKING:
    from ..notifications.deliveries import Failure
    from ..store.health import SourceHealth


@app.command()
def status(db: Db = None, json: Json = False) -> None:
    """Show what is stored, the latest runs, the sources, Kafka's lag, and the model and schema versions."""
    from ...config import load_settings
    from ..notifications.deliveries import read_failures
    from ..store import open_store
    from ..store.health import read_sources, recent_gaps, unmatched_drugs
    from ..store.reports import read_status

    settings = load_settings(db=db)
    kafka = None
    if settings.kafka:
        from ..scaled.health import read_kafka

        kafka = read_kafka(settings)
    try:
        with open_store(settings, create=False) as store, store.read() as connection:
            report = {"database": store.name, **read_status(connection), "kafka": kafka}
            report["sources"] = read_sources(connection)
            report["delivery_failures"] = read_failures(connection)
            report["recent_gaps"] = recent_gaps(connection)
            report["unmatched_drugs"] = unmatched_drugs(connection, store.settings)
            try:
                store.check_key(connection)
            except UserError as error:
                warn(f"Warning: nothing can be stored or erased from here: {error}.")
    except UserError as error:
        raise UserError("; also, ".join([str(error), *(kafka["problems"] if kafka else [])])) from None
    if json:
        print_json(report)
    else:
        _print_for_people(report)
    if kafka and not kafka["reachable"]:
        raise UserError(kafka["problems"][0])


@app.command()
def retire(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="As `status` names it.")], db: Db = None
) -> None:
    """Stop warning that a live source is silent, until a collector tries it again. Its posts stay."""
    from ...config import load_settings
    from ..store import open_store
    from ..store.health import retire_source

    with open_store(load_settings(db=db), create=False) as store, store.write() as connection:
        retire_source(connection, source)
    print(printable(f"Nothing more is expected from {source}."))


def _print_for_people(report: dict[str, Any]) -> None:
    from ...streams.messages import OUTCOMES

    facts = [
        ("schema", report["schema"]),
        ("posts", f"{report['posts']:,}"),
        ("reported findings", f"{report['findings']:,}"),
        ("dead letters", f"{report['dead_letters']:,}"),
        ("last batch", ago(report["last_batch_at"])),
        *((f"{name} version", version) for name, version in report["versions"].items()),
    ]
    print_table(None, ["database", report["database"]], facts)
    if (kafka := report["kafka"]) and kafka["reachable"]:
        topics = [(row["topic"], row["workers"], row["lag"]) for row in kafka["topics"]]
        print_table(f"Kafka, with message schema {kafka['schema']}", ["topic", "workers", "lag"], topics)
        for problem in kafka["problems"]:
            warn(f"Warning: {problem}.")
    if report["sources"]:
        sources = [(each.source, ago(each.last_event_at), each.gaps) for each in report["sources"]]
        print_table("Sources", ["source", "last event", "gaps"], sources)
    for line in map(printable, troubles(report["sources"], report["delivery_failures"])):
        print(line)
    if report["recent_gaps"]:
        gaps = [
            (
                gap["source"],
                ago(gap["started_at"]),
                _length(gap["ended_at"] - gap["started_at"]),
                gap["reason"],
            )
            for gap in report["recent_gaps"]
        ]
        print_table("Latest gaps", ["source", "began", "length", "reason"], gaps)
    if report["unmatched_drugs"]:
        print_table(
            None, ["watched drugs that have matched nothing"], [[", ".join(report["unmatched_drugs"])]]
        )
    if report["runs"]:
        runs = [
            (
                run["command"],
                ago(run["last_batch_at"]),
                run["ended"] or "not yet",
                ", ".join(f"{run[name]:,} {name.replace('_', '-')}" for name in OUTCOMES if run[name]),
            )
            for run in report["runs"]
        ]
        print_table("Latest runs", ["command", "last batch", "ended", "inputs"], runs)


def troubles(sources: "list[SourceHealth]", failures: "list[Failure]") -> Iterator[str]:
    """What could make a quiet day look like a safe one."""
    for source in sources:
        if not source.alive:
            yield f"Silent source {source.source}: {source.cause} {source.remedy}"
    for failure in failures:
        left = f"{failure.waiting:,} waiting, {failure.given_up:,} given up"
        yield f"Messages for {failure.recipient} are not delivered ({left}): {failure.error}."


def ago(moment: datetime | None) -> str:
    return f"{_length(datetime.now(UTC) - moment)} ago" if moment else "never"


def _length(span: timedelta) -> str:
    seconds = max(0, int(span.total_seconds()))
    for unit, length in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds // length} {unit}"
    return f"{seconds} s"
