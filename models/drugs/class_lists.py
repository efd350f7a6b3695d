"""Compiling `classes.toml` into names to match and each class's members."""

from collections.abc import Mapping

from ...config import UserError
from .contraception import THE_PILL
from .dictionary import Name
from .sources import ListedClass, read_name
from .text import name_key


def class_names(classes: Mapping[str, ListedClass]) -> dict[str, Name]:
    """What people write for each class, singular and plural."""
    names = {}
    for generic, listed in classes.items():
        for marked in (generic, *listed.names):
            written, name = read_name(marked.lower(), generic)
            names[name_key(written)] = name
            if not written.endswith(("s", "y")) and written != THE_PILL:
                names[name_key(f"{written}s")] = name
    return names


def class_members(
    classes: Mapping[str, ListedClass], generics: set[str], *, strict: bool
) -> dict[str, list[str]]:
    """Each class's drugs, their combinations and its narrower classes.

    Raises UserError for an unknown wider class and, if `strict`, for a member that is not among `generics`.
    """
    drugs = generics - classes.keys()
    members: dict[str, set[str]] = {}
    for name, listed in classes.items():
        missing = set(listed.members) - drugs if strict else set()
        if unknown := missing | (set(listed.within) - classes.keys()):
            raise UserError(
                f"classes.toml, [{name}]: {', '.join(sorted(unknown))} is not in the dictionary; "
                "a member is a generic name, and `within` names a class"
            )
        members[name] = {*listed.members, *(d for d in drugs if "/" not in d and d.endswith(listed.endings))}
    # Levonorgestrel is in an IUD, but a pill that holds it is not: so a listed combination inherits nothing.
    unlisted = {drug for drug in drugs if "/" in drug}.difference(*members.values())
    for held in members.values():
        held |= {drug for drug in unlisted if not held.isdisjoint(drug.split("/"))}
    for _ in classes:  # each pass carries members one class wider
        for name, listed in classes.items():
            for wider in listed.within:
                members[wider] |= {name, *members[name]}
    return {name: sorted(held - {name}) for name, held in members.items()}
