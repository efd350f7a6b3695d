"""`sidestream annotate`"""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...config import UserError
from ._archives import BadRecordLog, Workers, progress_bar, reads_archives
from .app import Device, Json, Models, Profile, app
from .output import print_json, printable

if TYPE_CHECKING:
    from ...models import Post
    from ...streams import Annotation
    from ...streams.archives import ArchiveOptions
    from ...streams.events import Event


@app.command()
@reads_archives
def annotate(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="Archives of posts; stdin by default.")
    ] = None,
    text: Annotated[list[str] | None, typer.Option(metavar="T", help="A text to read; repeatable.")] = None,
    workers: Workers = None,
    profile: Profile = None,
    device: Device = None,
    models: Models = None,
    json: Json = False,
    *,
    options: "ArchiveOptions",
) -> None:
    """Print the drugs and reactions in each post, in order. Nothing is stored."""
    from itertools import chain

    from ...config import load_settings
    from ...models import Post
    from ...streams import Annotator
    from ...streams.archives import read_archives
    from ...streams.pool import usable_cores
    from ...streams.screening import refusal

    if not files and not text:
        if sys.stdin.isatty():
            raise UserError("nothing to annotate; give a FILE or --text, or pipe posts in")
        files = [Path("-")]
    typed = [
        Post(id=str(number), text=words, drug=options.drug) for number, words in enumerate(text or [], 1)
    ]
    if reason := next(filter(None, map(refusal, typed)), None):
        raise UserError(reason)
    settings = load_settings(workers=workers, profile=profile, device=device, models=models)
    annotator = Annotator(settings, workers=settings.workers or usable_cores())
    bad_records = BadRecordLog()
    unusable: list[UserError] = []
    show = print_json if json else _print_for_people
    with progress_bar("Annotating", shown=bool(files) and not sys.stdout.isatty()) as progress:
        events = read_archives(files, replace(options, progress=progress)) if files else iter(())
        for annotation in annotator.annotate_all(chain(typed, _posts(events, bad_records, unusable))):
            show(annotation)
    bad_records.close()
    if unusable:
        raise unusable[0]


def _posts(
    events: Iterable["Event"], bad_records: BadRecordLog, unusable: list[UserError]
) -> Iterator["Post"]:
    """An unusable file's error is put in `unusable`, so that the other files' results are still printed."""
    from ...models import Post
    from ...streams.events import BadRecord

    try:
        for event in events:
            if isinstance(event, Post):
                yield event
            elif isinstance(event, BadRecord):
                bad_records.add(event.origin, event.line, event.reason)
                if event.post:  # a post past a limit still gets its line, marked as skipped
                    yield event.post
    except UserError as error:
        unusable.append(error)


def _print_for_people(annotation: "Annotation") -> None:
    if annotation.skipped:
        print(printable(f"{annotation.id}: skipped ({annotation.skipped})\n"))
        return
    lines = [f"{annotation.id}: {annotation.text}", f"  drugs: {', '.join(_drugs(annotation)) or 'none'}"]
    for reaction in annotation.reactions:
        concept = f"{reaction.concept} ({reaction.confidence:.2f})" if reaction.concept else "not coded"
        suspects = f" with {', '.join(reaction.drugs)}" if reaction.drugs else ""
        serious = ", serious" if reaction.serious else ""
        lines.append(
            f'  {reaction.status.replace("_", " ")}: "{reaction.text}" = {concept}{suspects}{serious}'
        )
    if not annotation.reactions:
        lines.append("  reactions: none")
    facts: dict[str, Sequence[str]] = {
        "serious": ["possibly"] if annotation.possibly_serious else annotation.seriousness,
        "situations": annotation.tags,
        "details": [f"{detail.kind} {detail.value}" for detail in annotation.details],
    }
    lines += [f"  {name}: {', '.join(found).replace('_', ' ')}" for name, found in facts.items() if found]
    print(printable("\n".join(lines)), end="\n\n")


def _drugs(annotation: "Annotation") -> Iterable[str]:
    """Roles are shown only where there is a choice of suspect."""
    shown = {annotation.assumed_drug: ("assumed", annotation.assumed_role)} if annotation.assumed_drug else {}
    shown |= {drug.name: (drug.text, drug.role) for drug in annotation.drugs}
    for name, (written, role) in shown.items():
        as_written = "" if written.lower() == name else f" ({written})"
        yield f"{name}{as_written} as {role}" if len(shown) > 1 and role else f"{name}{as_written}"
