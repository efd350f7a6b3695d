"""Write a migration from the difference between the tables and the migrations before it.

    python -m sidestream.services.store.migrations.generate 0002_topic

Naming the newest migration rewrites it, which is right only until it has been released.
"""

import subprocess
import sys
from typing import Any, Literal

from alembic.autogenerate import produce_migrations, render_python_code
from alembic.migration import MigrationContext
from sqlalchemy import create_engine

from ..tables import metadata
from ..tables.base import Time
from . import FOLDER, scripts, upgrade

_SCRIPT = '''"""Schema {version}: {topic}."""

import sqlalchemy as sa
from alembic import op

revision = {version!r}
down_revision = {previous!r}


def upgrade() -> None:
    {steps}
'''


def _render_type(kind: str, item: Any, _context: object) -> str | Literal[False]:
    return "sa.DateTime(timezone=True)" if kind == "type" and isinstance(item, Time) else False


def generate(name: str) -> None:
    version, _, topic = name.partition("_")
    previous = max((known for known in scripts() if known < version), default=None)
    with create_engine("sqlite://").begin() as connection:
        if previous:
            upgrade(connection, previous)
        changes = produce_migrations(MigrationContext.configure(connection), metadata).upgrade_ops
    assert changes is not None
    code = render_python_code(changes, render_item=_render_type, render_as_batch=previous is not None)
    steps = "\n".join(line for line in code.splitlines() if "# ###" not in line).strip()
    path = FOLDER / "versions" / f"{name}.py"
    path.write_text(_SCRIPT.format(version=version, topic=topic, previous=previous, steps=steps))
    subprocess.run([sys.executable, "-m", "ruff", "format", "--quiet", path], check=True)


if __name__ == "__main__":
    generate(sys.argv[1])
