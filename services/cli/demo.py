"""`sidestream demo`"""

import sys
import time
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from ._archives import progress_bar
from .app import Db, Json, app
from .output import console, print_json, print_table, warn
from .serve import Host, Port

if TYPE_CHECKING:
    from ...streams.messages import Batch, Totals
    from ..cases.inbox import Item
    from ..cases.listing import CaseSummary
    from ..demo.examples import Example
    from ..signals.alerts import Alert
    from ..store import Store

NOTICE = "These posts are synthetic. Nothing here is evidence about any medicine."

_PLANTED = (
    "Planted in the sample: a pickle-flavoured loratadine that gives people hiccups, six serious "
    "reports and six special situations. Two decoys should raise nothing: a day of news about "
    "semaglutide, and one post about metformin copied sixty times."
)
_ITEMS_SHOWN = 8
_NEXT = """Try next
  sidestream annotate --text "Zoloft made me dizzy"    # read your own words
  sidestream inbox                                     # what waits for a reviewer
  sidestream cases export --format cioms --output case.html
  sidestream summary sertraline                        # a summary for patients
  sidestream export --format xlsx --output demo.xlsx   # every report
  sidestream replay YOUR_POSTS.csv                     # replaces the demo
"""


@app.command()
def demo(
    serve: Annotated[bool, typer.Option(help="Serve the review page afterwards.")] = True,
    host: Host = None,
    port: Port = None,
    db: Db = None,
    json: Json = False,
) -> None:
    """Replay a synthetic sample, print what was found in it, and serve the review page."""
    from ...config import load_settings
    from ..demo.loading import demo_settings
    from ..store import open_store

    settings = load_settings(db=db, host=host, port=port)
    started = time.monotonic()
    with open_store(demo_settings(settings)) as store:
        totals = _replay_sample(store)
        _print_findings(store, totals, time.monotonic() - started, json=json)
    if not json:
        print(_NEXT + ("All but the first need the same --db.\n" if db else ""))
    if serve:
        from ..web import server

        sys.stdout.flush()  # a pipe would otherwise get the findings only when the page stops
        with open_store(settings) as store:
            server.serve(store)


def _replay_sample(store: "Store") -> "Totals":
    from ..demo.case import finish_case
    from ..demo.loading import make_room
    from ..demo.sample import first_day, sample_posts
    from ..running import EmbeddedRun
    from ..signals.monitor import Monitor
    from ..store.erasure import DEMO

    now = datetime.now(UTC)
    make_room(store, first_day(now))
    posts = sample_posts(now)
    with progress_bar("Reading synthetic posts") as progress:

        def advance(batch: "Batch", *, final: bool) -> None:
            if progress:
                progress(run.totals.total(), len(posts))

        run = EmbeddedRun(store, "demo", DEMO, hooks=[advance])
        with Monitor(store, live=False):
            run(posts)
            if not run.stop.is_set():
                finish_case(store)
    if run.stop.is_set():
        warn("Interrupted. Run the demo again to finish; nothing will be counted twice.")
        raise typer.Exit(130)
    return run.totals


def _print_findings(store: "Store", totals: "Totals", seconds: float, *, json: bool) -> None:
    from ...streams.messages import OUTCOMES
    from ..cases.inbox import InboxFilter, count_items, list_items
    from ..cases.listing import read_summaries
    from ..demo.examples import read_examples
    from ..figures.totals import top_pairs
    from ..signals.alerts import IS_OPEN, read_alerts
    from ..store.erasure import DEMO
    from ..store.reports import stream

    with store.read() as connection:
        pairs = list(stream(connection, top_pairs(DEMO).limit(8)))
        examples = read_examples(connection)
        alerts = sorted(read_alerts(connection, IS_OPEN), key=lambda alert: alert.kind != "spike")
        waiting = count_items(connection, store.settings, most=None)
        urgent = list_items(connection, store.settings, InboxFilter(), limit=_ITEMS_SHOWN).items
        cases = read_summaries(connection)
    if json:
        counts = {"read": totals.total()} | {str(outcome): totals[outcome] for outcome in OUTCOMES}
        found = {"top_pairs": pairs, "examples": examples, "alerts": alerts, "inbox": waiting, "cases": cases}
        print_json({"notice": NOTICE, **counts, "seconds": round(seconds, 2), **found})
        return
    console().print(f"\n{NOTICE}\n", style="bold")
    console().print(
        f"Read {totals.total():,} posts from nine weeks in {seconds:.1f} s:\n  {_endings(totals)}\n"
    )
    _print_examples(examples)
    rows = [(pair["drug"], pair["concept"], pair["people"]) for pair in pairs]
    print_table("Most reported", ["drug", "reaction", "people"], rows)
    _print_casework(urgent, sum(waiting.values()), cases)
    _print_alerts(alerts)


def _endings(totals: "Totals") -> str:
    from ...streams.messages import OUTCOMES

    plain = {"filtered": "without a medicine", "skipped": "reposts", "duplicate": "already stored"}
    return ", ".join(
        f"{totals[outcome]:,} {plain.get(outcome, outcome.replace('_', '-'))}"
        for outcome in OUTCOMES
        if totals[outcome]
    )


def _print_examples(examples: list["Example"]) -> None:
    from rich.text import Text

    out = console()
    out.print("How posts were read\n", style="italic")
    for example in examples:
        post = Text(example.text)
        for reaction in example.reactions:
            post.stylize("bold underline", reaction.start, reaction.end)
        out.print(Text("  ") + post)
        for reaction in example.reactions:
            reading = f'    "{reaction.text}" = {reaction.concept or "not coded"}'
            if reaction.status == "reported":
                out.print(f"{reading}: reported with {', '.join(reaction.drugs) or 'no drug'}", style="green")
            else:
                out.print(f"{reading}: {reaction.status.replace('_', ' ')}, so not counted", style="dim")
        out.print()


def _print_casework(urgent: list["Item"], waiting: int, cases: list["CaseSummary"]) -> None:
    items = [(item.post.post_id, ", ".join(item.post.suspects), item.why[0]) for item in urgent]
    print_table(f"Inbox: the first of {waiting:,} posts", ["post", "drug", "why"], items)
    rows = [(c.id, c.state, f"{', '.join(c.reactions)} with {', '.join(c.drugs)}", c.due) for c in cases]
    print_table("Cases", ["case", "state", "what", "due"], rows)


def _print_alerts(alerts: list["Alert"]) -> None:
    rows = [
        (
            alert.kind,
            alert.title,
            alert.started_at and alert.started_at.date(),
            alert.observed,
            alert.expected,
        )
        for alert in alerts
    ]
    print_table("Alerts (the demo's notify nobody)", ["kind", "what", "since", "people", "expected"], rows)
    console().print(f"{_PLANTED}\n")
