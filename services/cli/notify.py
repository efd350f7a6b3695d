"""`sidestream notify`"""

from typing import Annotated

import typer

from ...config import UserError
from ._group import Group
from .app import Db, Json, app
from .output import print_json, print_table, printable, warn

notify = typer.Typer(cls=Group, help="Tell people by e-mail, Slack, Teams or webhook.", no_args_is_help=True)
app.add_typer(notify, name="notify")


@notify.command()
def test(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="By default, everyone.")
    ] = None,
) -> None:
    """Send a test message. It exits 1 if one is not delivered."""
    from ...config import load_settings
    from ..notifications.notifier import load_routes, send_test

    settings = load_settings()
    routes = {route.recipient.name: route for route in load_routes(settings)}
    if not routes:
        raise UserError(
            f"nobody is told: write {settings.recipients}, or set webhook_url; see docs/notifications.md"
        )
    if unknown := [name for name in names or () if name not in routes]:
        raise UserError(f"there is no recipient {unknown[0]!r}; there are {', '.join(routes)}")
    failed = False
    for name in names or routes:
        error = send_test(routes[name], settings)
        print(printable(f"{name}: not delivered ({error})" if error else f"{name}: sent"))
        failed |= bool(error)
    if failed:
        raise typer.Exit(1)


@notify.command("list")
def list_recipients(json: Json = False) -> None:
    """Show who is told of what. Addresses are secrets, and are left out."""
    from ...config import load_settings
    from ..notifications.recipients import load_recipients

    settings = load_settings()
    recipients = load_recipients(settings)
    if json:
        for one in recipients:
            print_json({"name": one.name, "kinds": one.kinds, "drugs": one.drugs, "digest": one.digest})
    elif recipients:
        rows = [
            (one.name, ", ".join(one.kinds), ", ".join(one.drugs) or "all", one.digest) for one in recipients
        ]
        print_table(None, ["recipient", "kinds", "drugs", "daily digest"], rows)
    else:
        print(printable(f"{settings.recipients} names nobody."))


@notify.command()
def send(db: Db = None) -> None:
    """Send what is due, as `run`, `worker` and `serve` always do. It exits 1 if some is not delivered."""
    from datetime import UTC, datetime

    from ...config import load_settings
    from ..notifications.notifier import Notifier
    from ..signals.job import detect
    from ..store import open_store

    with open_store(load_settings(db=db), create=False) as store:
        notifier = Notifier(store)
        detect(store)
        if unsent := notifier.send_due(datetime.now(UTC)):
            warn(f"Not delivered yet: {unsent:,}. `sidestream status` says why.")
            raise typer.Exit(1)
