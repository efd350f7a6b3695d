"""The organ class of each bundled concept, for teams that have no MedDRA."""

from functools import cache
from pathlib import Path

from sqlalchemy import Connection, select

from ...config.files import read_toml
from ..store.tables import meddra_socs

UNCLASSIFIED = "Unclassified"
"""The class of a team's own concept, and of a reaction that has no concept."""


@cache
def bundled_classes() -> dict[str, str]:
    """Each concept's class, by its id. The classes come in the internationally agreed order."""
    table = read_toml(Path(__file__).with_suffix(".toml"))
    return {concept: name for name, concepts in table.items() for concept in concepts.split()}


def class_order(connection: Connection) -> list[str]:
    """Every class's name, in the order that reports use."""
    imported = connection.scalars(select(meddra_socs.c.name).order_by(meddra_socs.c.place))
    return list(dict.fromkeys([*imported, *bundled_classes().values(), UNCLASSIFIED]))
