"""`sidestream users`"""

import getpass
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ...config import UserError
from ._group import Group
from .app import Db, Json, app
from .output import print_json, print_table, warn

if TYPE_CHECKING:
    from sqlalchemy import Connection

users = typer.Typer(cls=Group, help="Say who may use the page and the API.", no_args_is_help=True)
app.add_typer(users, name="users")

Name = Annotated[str, typer.Argument(metavar="NAME", show_default=False)]
_NOBODY = (
    "There are no users left, so nobody can sign in. Add one, or run `sidestream users open`"
    " to let in whoever is at this machine."
)
_ROLES = "A viewer sees counts only. A reviewer also sees posts, and decides."


@users.command()
def add(
    name: Name,
    role: Annotated[Literal["viewer", "reviewer"], typer.Option(help=_ROLES)] = "viewer",
    token: Annotated[bool, typer.Option("--token", help="Print an API token, and set no password.")] = False,
    db: Db = None,
) -> None:
    """Add a user; from the first on, everyone signs in. The password is asked for, or read from stdin."""
    from ..web import accounts

    password = None if token else _read_password()
    with _change(db, "add_user", user=name, role=role) as connection:
        accounts.add_user(connection, name, role, password)
        secret = accounts.new_api_token(connection, accounts.User(name, role)) if token else None
        where = connection.engine.url.database
    warn(f"Added {name} as a {role}, in the database {where}.")
    if secret:
        print(secret)


@users.command("list")
def list_(db: Db = None, json: Json = False) -> None:
    """List the users and their roles."""
    from ...config import load_settings
    from ..store import open_store
    from ..web import accounts

    with open_store(load_settings(db=db), create=False) as store, store.read() as connection:
        found, closed = accounts.list_users(connection), accounts.needs_sign_in(connection)
    if json:
        for user in found:
            print_json(user._asdict())
    elif found:
        print_table(None, ["name", "role"], found)
    elif closed:
        print(_NOBODY)
    else:
        print("There are no users, so the page is served on loopback only, without sign-in.")


@users.command()
def password(name: Name, db: Db = None) -> None:
    """Set a user's password, and sign their browsers out."""
    from ..web import accounts

    new = _read_password()
    with _change(db, "set_password", user=name) as connection:
        accounts.set_password(connection, accounts.find_user(connection, name), new)


@users.command()
def token(name: Name, db: Db = None) -> None:
    """Print a new API token for a user. Their earlier one stops working."""
    from ..web import accounts

    with _change(db, "new_token", user=name) as connection:
        secret = accounts.new_api_token(connection, accounts.find_user(connection, name))
    print(secret)


@users.command()
def role(
    name: Name, role: Annotated[Literal["viewer", "reviewer"], typer.Argument(help=_ROLES)], db: Db = None
) -> None:
    """Change a user's role."""
    from ..web import accounts

    with _change(db, "set_role", user=name, role=role) as connection:
        accounts.set_role(connection, accounts.find_user(connection, name), role)


@users.command()
def remove(name: Name, db: Db = None) -> None:
    """Remove a user, with their sessions and token. Their decisions keep their name."""
    from ..web import accounts

    with _change(db, "remove_user", user=name) as connection:
        accounts.remove_user(connection, accounts.find_user(connection, name))
        others = accounts.has_users(connection)
    if not others:
        warn(_NOBODY)


@users.command("open")
def open_(db: Db = None) -> None:
    """Once every user is removed, let whoever is at this machine review without signing in."""
    from ..web import accounts

    with _change(db, "open_site") as connection:
        accounts.open_site(connection)
    warn("Whoever is at this machine can now read posts and decide, without signing in.")


@contextmanager
def _change(db: str | None, action: str, **after: str) -> Iterator["Connection"]:
    from ...config import load_settings
    from ..review import audit
    from ..store import open_store

    settings = load_settings(db=db)
    # The default database is in the working folder, so its absence most likely means the wrong folder.
    may_create = action == "add_user" and "db" in settings.model_fields_set
    with open_store(settings, create=may_create) as store, store.write() as connection:
        yield connection
        audit.record(connection, audit.local_actor(), action, after=after)


def _read_password() -> str:
    # Never an argument, which other users of the machine could read.
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    typed = getpass.getpass("Password: ")
    if typed != getpass.getpass("Again: "):
        raise UserError("the two passwords differ")
    return typed
