"""Related concepts that are watched together."""

import json
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, select

from ...config import UserError
from ...config.files import read_toml
from ..signals.series import Groups
from ..store.tables import properties
from .labels.status import GROUP_PREFIX

if TYPE_CHECKING:
    from ...config import Settings

RULES_PROPERTY = "signal_rules"


def load_groups(settings: "Settings") -> Groups:
    """Read the editable file. Raises UserError for a bad one, or for an unknown concept."""
    from ...models.normaliser.concepts import Concepts

    path = settings.groups
    content = read_toml(path)
    named = content.pop("groups", {})
    if content or not isinstance(named, dict) or not all(map(_is_names, named.values())):
        raise UserError(f'{path} must have one table, [groups], with lines like "Sleep" = ["Insomnia", ...]')
    concepts = Concepts.load(settings)
    groups = {}
    for name, members in named.items():
        found = (concepts.require(member, f"{path}, group {name!r}") for member in members)
        groups[GROUP_PREFIX + name] = sorted({concepts.twins.get(concept, concept) for concept in found})
    return groups


def stored_rules(connection: Connection) -> dict[str, Any]:
    """The groups and thresholds under which the stored counts and alerts were made."""
    stored = connection.scalar(select(properties.c.value).where(properties.c.name == RULES_PROPERTY))
    rules: dict[str, Any] = json.loads(stored or "{}")
    return rules


def stored_groups(connection: Connection) -> Groups:
    groups: Groups = stored_rules(connection).get("groups", {})
    return groups


def _is_names(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(name, str) for name in value)
