"""The concepts that a filter's `group` stands for."""

from ...config import UserError
from ..vocabulary.groups import load_groups
from ..vocabulary.labels.status import GROUP_PREFIX
from ..vocabulary.names import Names


def members_of(names: Names, name: str) -> list[str]:
    groups = {key.removeprefix(GROUP_PREFIX): ids for key, ids in load_groups(names._settings).items()}
    for known, members in groups.items():
        if known.casefold() == name.removeprefix(GROUP_PREFIX).casefold():
            return members
    raise UserError(f"there is no group {name!r}; there are {', '.join(groups) or 'none'}")
