"""Schema versions. Alembic is slow to load, so it is imported only when there is something to migrate."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect, text

from ....config import UserError
from ..engines import lock_posts

if TYPE_CHECKING:
    from alembic.config import Config

FOLDER = Path(__file__).parent


def scripts() -> dict[str, Path]:
    """Each migration by its version, oldest first. A file is named VERSION_topic.py."""
    return {path.name[:4]: path for path in sorted(FOLDER.glob("versions/[0-9]*.py"))}


def latest_version() -> str:
    return max(scripts())


def current_version(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    version: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return version


def refuse_unknown(version: str | None) -> None:
    if version is not None and version not in scripts():
        raise UserError(
            f"the database has schema {version}, and this sidestream knows only up to {latest_version()};"
            " install a newer sidestream"
        )


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    return config


def upgrade(connection: Connection, version: str = "head") -> None:
    """Migrate inside the caller's writing transaction. A second process waits, then finds nothing to do."""
    from alembic import command

    lock_posts(connection, None)
    refuse_unknown(current_version(connection))
    command.upgrade(alembic_config(connection), version)
