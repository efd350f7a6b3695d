"""Named users, their passwords and their tokens. Only hashes are stored."""

import hashlib
import hmac
import re
import secrets
import unicodedata
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from ...config import UserError
from ..store.engines import upsert
from ..store.tables import properties, tokens, users

Role = Literal["viewer", "reviewer"]

SESSION = timedelta(hours=12)
LEAST_PASSWORD_CHARACTERS = 12

_NAME = re.compile(r"\w[\w.@+-]{0,63}")
_CLOSED = "sign_in_needed"
_COST = (2**14, 8, 5)  # scrypt's N, r and p


class User(NamedTuple):
    name: str
    role: Role


def add_user(connection: Connection, name: str, role: Role, password: str | None) -> None:
    if not _NAME.fullmatch(name):
        raise UserError(f"{name[:70]!r} cannot be a user's name; use up to 64 letters, digits and . @ + - _")
    if taken := _stored_name(connection, name):
        raise UserError(f"there is a user named {taken!r} already; see `sidestream users --help`")
    hashed = None if password is None else _new_hash(password)
    connection.execute(
        insert(users).values(name=name, role=role, password=hashed, created_at=datetime.now(UTC))
    )


def find_user(connection: Connection, name: str) -> User:
    stored = _stored_name(connection, name)
    for row in connection.execute(select(users.c.name, users.c.role).where(users.c.name == stored)):
        return User(*row)
    raise UserError(f"there is no user named {name!r}; see `sidestream users list`")


def list_users(connection: Connection) -> list[User]:
    return [
        User(*row) for row in connection.execute(select(users.c.name, users.c.role).order_by(users.c.name))
    ]


def has_users(connection: Connection) -> bool:
    return connection.scalar(select(users.c.name).limit(1)) is not None


def needs_sign_in(connection: Connection) -> bool:
    """It does from the first user on, even when the last has been removed, until `open_site`."""
    closed = select(properties.c.name).where(properties.c.name == _CLOSED)
    return has_users(connection) or connection.scalar(closed) is not None


def open_site(connection: Connection) -> None:
    if has_users(connection):
        raise UserError("there are users, so everyone must sign in; remove them first")
    connection.execute(delete(properties).where(properties.c.name == _CLOSED))


def remove_user(connection: Connection, user: User) -> None:
    upsert(connection, properties, [{"name": _CLOSED, "value": "true"}])
    connection.execute(delete(tokens).where(tokens.c.user_name == user.name))
    connection.execute(delete(users).where(users.c.name == user.name))


def set_role(connection: Connection, user: User, role: Role) -> None:
    connection.execute(update(users).where(users.c.name == user.name).values(role=role))


def set_password(connection: Connection, user: User, password: str) -> None:
    """It also signs the user's browsers out."""
    connection.execute(update(users).where(users.c.name == user.name).values(password=_new_hash(password)))
    connection.execute(
        delete(tokens).where(tokens.c.user_name == user.name, tokens.c.expires_at.is_not(None))
    )


def check_password(connection: Connection, name: str, password: str) -> User | None:
    """It takes as long for an unknown name, so that timing gives no name away."""
    row = connection.execute(select(users).where(users.c.name == _stored_name(connection, name))).first()
    stored = row.password if row and row.password else _hash_line(_COST, b"", b"")
    _, n, r, p, salt, expected = stored.split("$")
    actual = _scrypt(password, bytes.fromhex(salt), (int(n), int(r), int(p)))
    return User(row.name, row.role) if row and hmac.compare_digest(actual.hex(), expected) else None


def new_api_token(connection: Connection, user: User) -> str:
    """It replaces the user's earlier one."""
    connection.execute(delete(tokens).where(tokens.c.user_name == user.name, tokens.c.expires_at.is_(None)))
    return _new_token(connection, user, None)


def new_session(connection: Connection, user: User) -> str:
    return _new_token(connection, user, datetime.now(UTC) + SESSION)


def end_session(connection: Connection, token: str) -> None:
    connection.execute(
        delete(tokens).where(tokens.c.digest == _digest(token), tokens.c.expires_at.is_not(None))
    )


def user_of(connection: Connection, token: str) -> User | None:
    in_date = tokens.c.expires_at.is_(None) | (tokens.c.expires_at > datetime.now(UTC))
    query = select(users.c.name, users.c.role).join(tokens, tokens.c.user_name == users.c.name)
    row = connection.execute(query.where(tokens.c.digest == _digest(token), in_date)).first()
    return User(*row) if row else None


def folded(name: str) -> str:
    """Names that differ only in case, or in how a letter is composed, are one name."""
    return unicodedata.normalize("NFKC", name).casefold()


def _stored_name(connection: Connection, name: str) -> str | None:
    """An older database may hold both Kim and kim. Each then answers to its exact name."""
    alike = [one for one in connection.scalars(select(users.c.name)) if folded(one) == folded(name)]
    return name if name in alike else min(alike, default=None)


def _new_token(connection: Connection, user: User, expires_at: datetime | None) -> str:
    token = f"sst_{secrets.token_urlsafe(32)}"
    connection.execute(
        insert(tokens).values(digest=_digest(token), user_name=user.name, expires_at=expires_at)
    )
    return token


def _digest(token: str) -> str:
    # A token is 256 random bits, so a fast hash is enough.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _new_hash(password: str) -> str:
    if len(password) < LEAST_PASSWORD_CHARACTERS:
        raise UserError(f"a password needs at least {LEAST_PASSWORD_CHARACTERS} characters")
    salt = secrets.token_bytes(16)
    return _hash_line(_COST, salt, _scrypt(password, salt, _COST))


def _hash_line(cost: tuple[int, int, int], salt: bytes, hashed: bytes) -> str:
    return "$".join(["scrypt", *map(str, cost), salt.hex(), hashed.hex()])


def _scrypt(password: str, salt: bytes, cost: tuple[int, int, int]) -> bytes:
    # Keyboards differ in how they compose an accented letter.
    typed = unicodedata.normalize("NFKC", password).encode(errors="replace")
    return hashlib.scrypt(typed, salt=salt, n=cost[0], r=cost[1], p=cost[2], dklen=32)
