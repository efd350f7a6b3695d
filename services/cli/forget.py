"""`sidestream forget`"""

import sys
from typing import Annotated

import typer

from ...config import UserError
from ._sources import stored_source
from .app import Db, Json, app
from .output import print_json, printable, warn


@app.command()
def forget(
    author: Annotated[
        str | None, typer.Option(metavar="A", help="An account as its source names it, or its pseudonym.")
    ] = None,
    post: Annotated[str | None, typer.Option(metavar="ID", help="A post's id, or its key.")] = None,
    source: Annotated[str | None, typer.Option(metavar="NAME", help="Only on this platform.")] = None,
    cases: Annotated[bool, typer.Option("--cases", help="Also erase the cases that keep a copy.")] = False,
    reason: Annotated[
        str, typer.Option(metavar="TEXT", help="Why those cases are erased. It is audited.")
    ] = "",
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    db: Db = None,
    json: Json = False,
) -> None:
    """Erase an author's posts, or one post, for good. A later replay does not bring them back."""
    from ...config import load_settings
    from ..erasure import forgetting
    from ..review.audit import local_actor
    from ..store import open_store

    if (author is None) == (post is None):
        raise UserError("give either --author or --post")
    if cases != bool(reason.strip()):
        raise UserError("a case is a record, so erasing one takes both --cases and --reason TEXT")
    with open_store(load_settings(db=db), create=False) as store:
        source = stored_source(store, source)
        if author is not None:
            target = forgetting.find_author(store, author, source)
        else:
            target = forgetting.find_post(store, post or "", source)
        if not yes:
            found = [
                f"{count:,} from {name or 'no source'}" for name, count in target.posts_by_source.items()
            ]
            what = f"posts ({', '.join(found) or 'none stored'}) and dead letters ({target.dead_letters:,})"
            if target.cases:
                what += f", {'and' if cases else 'but not'} the cases {', '.join(target.cases)}"
            _confirm(what)
        erased = forgetting.forget(store, target, local_actor(), cases_reason=reason if cases else None)
    if json:
        held = {"cases": target.cases, "cases_erased": cases} if target.cases else {}
        print_json(
            {"posts": erased.posts, "dead_letters": erased.dead_letters, "scrubbed": erased.scrubbed, **held}
        )
    else:
        print(f"Erased for good. Posts: {erased.posts:,}. Dead letters: {erased.dead_letters:,}.")
        if target.cases:
            print(printable(_of_cases(target.cases, erased=cases)))
    if author and not (erased.posts or target.cases):
        warn(
            "No stored post had that author. Letter case counts. On Bluesky give the DID, on X the "
            "numeric id, and on Reddit the name without u/."
        )
    elif post and source and not (erased.posts or erased.dead_letters or target.cases):
        warn(f"No stored post from {source} had that id. If one arrives, it will be kept out.")
    if not erased.scrubbed:
        # An erased post's id may be all that led to its key.
        again = f"`sidestream forget --post {target.post_keys[0]}`" if target.post_keys else "this again"
        warn(f"Another process is reading the database, so its file may hold a copy; run {again} after it.")
        raise typer.Exit(1)


def _of_cases(ids: list[str], *, erased: bool) -> str:
    named = ", ".join(ids)
    if erased:
        return f"Cases erased: {named}."
    return f"These cases keep a copy: {named}. To erase them too, run this again with --cases --reason TEXT."


def _confirm(what: str) -> None:
    if not sys.stdin.isatty():
        raise UserError(f"this would erase {what}; add --yes to do it")
    typer.confirm(printable(f"Erase {what}, for good?"), abort=True, err=True)
