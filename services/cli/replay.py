"""`sidestream replay`"""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...config import UserError
from ._archives import BadRecordLog, Workers, progress_bar, reads_archives
from ._totals import print_run, print_sent
from .alerts import print_open_alerts
from .app import Db, Device, Json, Models, Profile, app
from .output import warn

if TYPE_CHECKING:
    from ...models import Document
    from ...streams.archives import ArchiveOptions
    from ...streams.messages import Batch


@app.command()
@reads_archives
def replay(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Archives or folders; - is stdin.")],
    speed: Annotated[
        float | None, typer.Option(metavar="N", help="Keep the posts' spacing, N times faster.")
    ] = None,
    dataset: Annotated[
        str, typer.Option(metavar="NAME", help="Give these posts baselines of their own.")
    ] = "",
    kafka: Annotated[
        bool, typer.Option("--kafka", help="Send the posts to the workers, through Kafka.")
    ] = False,
    workers: Workers = None,
    db: Db = None,
    profile: Profile = None,
    device: Device = None,
    models: Models = None,
    json: Json = False,
    *,
    options: "ArchiveOptions",
) -> None:
    """Run archives through the pipeline into the database. Running it again adds nothing twice."""
    from ...config import load_settings
    from ...streams.archives import read_archives
    from ...streams.batching import paced
    from ...streams.screening import dataset_refusal
    from ..running import EmbeddedRun
    from ..signals.monitor import Monitor
    from ..store import open_store

    if speed is not None and not speed > 0:
        raise UserError(f"--speed must be above 0, not {speed:g}")
    if reason := dataset_refusal(dataset):
        raise UserError(f"--dataset: {reason}")
    settings = load_settings(db=db, workers=workers, profile=profile, device=device, models=models)
    bad_records = BadRecordLog()
    untrusted = 0

    def take_notes(batch: "Batch", *, final: bool) -> None:
        nonlocal untrusted
        untrusted += sum(map(_rests_on_drug_field, batch.documents))
        for letter in batch.dead_letters:
            bad_records.add(letter.origin, letter.line, letter.reason)

    def play(run: Callable[..., object]) -> None:
        with progress_bar("Replaying") as progress:
            events = read_archives(files, replace(options, progress=progress))
            run(paced(events, speed) if speed else events, live=speed is not None)
        bad_records.close("; see `sidestream dead-letters`")
        if untrusted:
            warn(
                f"Posts whose drug is only in their `drug` field count in no spike ({untrusted:,} here). "
                "Run this again with --trust-drug-field to make them count."
            )

    started = time.monotonic()
    if kafka:
        from ..scaled.sending import open_producer, send

        producer = open_producer(settings, dataset, hooks=[take_notes])
        producer.publisher.connect()  # a wrong address is an error at the start, and an outage later
        play(partial(send, producer))
        print_sent(producer.totals, time.monotonic() - started, json=json)
        stop = producer.stop
    else:
        with open_store(settings, patient=True) as store:
            run = EmbeddedRun(store, "replay", dataset, hooks=[take_notes])
            with Monitor(store, live=speed is not None):
                try:
                    play(run)
                except UserError as error:
                    if not run.totals["stored"]:
                        raise
                    raise UserError(f"{error} (other posts stored: {run.totals['stored']:,})") from None
            print_run(store, run.totals, dataset, time.monotonic() - started, json=json)
            print_open_alerts(store, dataset, json=json)
        stop = run.stop
    if stop.is_set():
        warn("Interrupted. Run the same command again to finish; nothing will be counted twice.")
        raise typer.Exit(130)


def _rests_on_drug_field(document: "Document") -> bool:
    return bool(document.assumed_drug) and not (document.drugs or document.post.drug_confirmed)
