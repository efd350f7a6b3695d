"""`sidestream summary` and `sidestream evaluate glossary`."""

import textwrap
from datetime import date
from typing import Annotated

import typer

from ...config import UserError
from .app import Db, Json, app, evaluate
from .output import console, print_json, print_table, printable

_WIDTH = 78
_MISSING_SHOWN = 20

Lang = Annotated[str, typer.Option(metavar="en|fr", help="The reader's language.")]


@app.command()
def summary(
    drug: Annotated[str, typer.Argument(metavar="DRUG", help="A generic name, a brand or an alias.")],
    since: Annotated[str | None, typer.Option(metavar="DAY", help="The first day, as 2026-03-01.")] = None,
    until: Annotated[str | None, typer.Option(metavar="DAY", help="The last day.")] = None,
    dataset: Annotated[str | None, typer.Option(metavar="NAME", help="Only this replayed dataset.")] = None,
    db: Db = None,
    json: Json = False,
    lang: Lang = "en",
    confirmed: Annotated[
        bool, typer.Option("--confirmed", "--confirmed-only", help="Only reports that a reviewer confirmed.")
    ] = False,
) -> None:
    """Say what people have posted about a medicine, in words that a patient can read."""
    from ...config import load_settings
    from ..store import open_store
    from ..summaries import summarise

    first, last = _day("--since", since), _day("--until", until)
    with open_store(load_settings(db=db), create=False) as store:
        found = summarise(
            store, drug, since=first, until=last, dataset=dataset, lang=lang, confirmed=confirmed
        )
    if json:
        print_json(found)
        return
    for heading, sentences in found.sections():
        console().print(printable(heading), style="bold", soft_wrap=True)
        for paragraph in sentences if heading == found.headings.get_help else [" ".join(sentences)]:
            hanging = "    " if paragraph.startswith("- ") else "  "
            print(textwrap.fill(printable(paragraph), _WIDTH, initial_indent="  ", subsequent_indent=hanging))
        print()


@evaluate.command("glossary")
def evaluate_glossary(db: Db = None, json: Json = False, lang: Lang = "en") -> None:
    """Measure how many stored reports the glossary explains, and list what it lacks."""
    from ...config import load_settings
    from ..store import open_store
    from ..summaries import glossary_coverage

    with open_store(load_settings(db=db), create=False) as store:
        found = glossary_coverage(store, lang)
    if not found.mentions:
        raise UserError("the database holds no coded report; run `sidestream replay FILE` first")
    if json:
        print_json(found)
        return
    share = found.covered / found.mentions
    print(f"The glossary covers {found.covered:,} of {found.mentions:,} mentions ({share:.1%}).")
    if found.missing:
        print_table(
            "Most often missing", ("concept", "mentions"), list(found.missing.items())[:_MISSING_SHOWN]
        )


def _day(option: str, text: str | None) -> date | None:
    try:
        return None if text is None else date.fromisoformat(text.strip())
    except ValueError:
        raise UserError(f"{option} {text!r} is not a day; write it as 2026-03-01") from None
