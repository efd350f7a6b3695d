"""What a post's card shows. A post with thousands of reactions shows them a stretch at a time."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection

from ...models import Reaction
from ..listings.posts import Mention, StoredPost
from ..vocabulary.labels.status import Label, read_labels

MOST_ROWS = 40

Found = TypeVar("Found", Mention, Reaction)
Labels = dict[tuple[str | None, ...], Label]

_FOR_THE_SCRIPT = ("start", "end", "text", "review", "reason", "drugs", "concept_id", "concept", "candidates")


class Card(NamedTuple):
    mentions: list[Mention]
    first: int
    """The place of the first of them among the post's reactions."""
    data: dict[str, Any]
    """What the page's script needs."""


def card_of(post: StoredPost, first: int | None = None) -> Card:
    """By default it shows the first stretch in which something is waiting for a decision."""
    if first is None or first >= len(post.reactions):
        waiting = next((at for at, one in enumerate(post.reactions) if one.counted and not one.reviewer), 0)
        first = waiting - waiting % MOST_ROWS
    mentions = post.reactions[first : first + MOST_ROWS]
    data = {
        name: getattr(post, name)
        for name in (
            "key",
            "version",
            "muted",
            "suspects",
            "seriousness",
            "possibly_serious",
            "tags",
            "details",
        )
    }
    reactions = [{name: getattr(mention, name) for name in _FOR_THE_SCRIPT} for mention in mentions]
    return Card(
        mentions, first, {**data, "first": first, "drugs": list(roles_of(post)), "reactions": reactions}
    )


def without_repeats(reactions: Sequence[Found]) -> list[Found]:
    """For a page that cannot be leafed through: if they are too many, only the first of each kind."""
    if len(reactions) <= MOST_ROWS:
        return list(reactions)
    kinds: dict[tuple[Any, ...], Found] = {}
    for one in reactions:
        kinds.setdefault(_kind_of(one), one)
    return list(kinds.values())


def _kind_of(one: Mention | Reaction) -> tuple[Any, ...]:
    review = one.review if isinstance(one, Mention) else None
    return one.concept_id, one.status, one.serious, review, *one.drugs


def roles_of(post: Any) -> dict[str, str | None]:
    """Each drug of a stored post or an annotation, with its role. A reviewer's choice of suspect wins."""
    roles: dict[str, str | None] = {drug.name: drug.role for drug in post.drugs}
    if post.assumed_drug:
        roles[post.assumed_drug] = getattr(post, "assumed_role", None) or roles.get(post.assumed_drug)
    if isinstance(post, StoredPost):
        roles = {drug: None if role == "suspect" else role for drug, role in roles.items()}
        roles |= dict.fromkeys(post.suspects, "suspect")
    return roles


def label_keys(post: StoredPost, mention: Mention) -> list[tuple[str | None, ...]]:
    """A reaction is judged by the label of the brand that the post names."""
    brands = {drug.name: drug.brand for drug in reversed(post.drugs) if drug.brand}
    return [(drug, mention.concept_id, brands.get(drug)) for drug in mention.drugs]


def labels_of(connection: Connection, posts: Sequence[StoredPost]) -> Labels:
    keys = {key for post in posts for one in without_repeats(post.reactions) for key in label_keys(post, one)}
    return read_labels(connection, keys)
