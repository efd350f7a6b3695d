"""`sidestream status`"""

from datetime import UTC, datetime
from typing import Any

from .app import Db, Json, app
from .output import print_json, print_table


@app.command()
def status(db: Db = None, json: Json = False) -> None:
    """Show what is stored, the latest runs, the sources, and the model and schema versions."""
    from ...config import load_settings
    from ..store import open_store
    from ..store.reports import read_status

    with open_store(load_settings(db=db), create=False) as store, store.read() as connection:
        report = {"database": store.name, **read_status(connection)}
    if json:
        print_json(report)
    else:
        _print_for_people(report)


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
    if report["sources"]:
        sources = [(row["source"], ago(row["last_event_at"]), row["gaps"]) for row in report["sources"]]
        print_table("Sources", ["source", "last event", "gaps"], sources)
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


def ago(moment: datetime | None) -> str:
    if moment is None:
        return "never"
    seconds = max(0, int((datetime.now(UTC) - moment).total_seconds()))
    for unit, length in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds // length} {unit} ago"
    return f"{seconds} s ago"
