"""Related concepts that are watched together."""

import json
import logging
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, select

from ...config import UserError
from ...config.files import read_toml
from ..store.tables import properties
from .labels.status import GROUP_PREFIX
from .meddra.smqs import Smq, find_smq, list_smqs, smq_concepts

if TYPE_CHECKING:
    from ...config import Settings
    from ...models.normaliser import Concepts

log = logging.getLogger(__name__)

Groups = Mapping[str, list[str]]
"""The concept ids of each group, by the group's id."""

RULES_PROPERTY = "signal_rules"


def load_groups(settings: "Settings", connection: Connection | None = None) -> Groups:
    """Read the editable file: its own groups and, given a database, the SMQs to watch.

    Raises UserError for a bad file, or for an unknown concept.
    """
    from ...models.normaliser import Concepts

    path = settings.groups
    content = read_toml(path)
    named = content.pop("groups", {})
    chosen = content.pop("smqs", None)
    if content or not isinstance(named, dict) or not all(map(_is_names, [chosen or [], *named.values()])):
        raise UserError(f'{path} must have one table, [groups], with lines like "Sleep" = ["Insomnia", ...]')
    chosen = named.pop("smqs", chosen)  # where the line lands when it is added at the end of the file
    concepts = Concepts.load(settings)
    groups = {}
    for name, members in named.items():
        found = (concepts.require(member, f"{path}, group {name!r}") for member in members)
        groups[GROUP_PREFIX + name] = with_twins(concepts, found)
    if connection is not None:
        for smq in _watched(connection, chosen):
            if members := with_twins(concepts, smq_concepts(connection, smq)):
                groups[GROUP_PREFIX + smq.title] = members
    return groups


def with_twins(concepts: "Concepts", members: Iterable[str]) -> list[str]:
    """These concepts, and those that the models answer in their place."""
    return sorted({concept for member in members for concept in (member, concepts.answered(member))})


def stored_rules(connection: Connection) -> dict[str, Any]:
    """The groups and thresholds under which the stored counts and alerts were made."""
    stored = connection.scalar(select(properties.c.value).where(properties.c.name == RULES_PROPERTY))
    rules: dict[str, Any] = json.loads(stored or "{}")
    return rules


def stored_groups(connection: Connection) -> Groups:
    groups: Groups = stored_rules(connection).get("groups", {})
    return groups


def _watched(connection: Connection, chosen: list[str] | None) -> Iterator[Smq]:
    if chosen is None:
        yield from (smq._replace(narrow=True) for smq in list_smqs(connection))
    for name in chosen or ():
        if smq := find_smq(connection, name):
            yield smq
        else:  # a new release may retire an SMQ, which must not stop the other alerts
            log.warning("%r is not an SMQ of an imported MedDRA, so it is not watched", name)


def _is_names(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(name, str) for name in value)
