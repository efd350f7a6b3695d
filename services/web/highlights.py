"""Cuts a post into pieces to be marked. The template escapes each, so a post is only ever text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...models import DrugMention, Reaction
from ..listings.posts import Mention


class Piece(NamedTuple):
    text: str
    style: str = ""
    title: str = ""
    reaction: int | None = None
    """Its place among the post's reactions."""


def pieces(
    text: str, drugs: Sequence[DrugMention], reactions: Sequence[Mention | Reaction]
) -> Iterator[Piece]:
    """The whole text, in order. Where two marks overlap, the earlier one keeps the shared words."""
    marks = [
        (r.start, r.end, Piece("", _style(r), r.concept or "Not coded", n)) for n, r in enumerate(reactions)
    ]
    marks += [(drug.start, drug.end, Piece("", "drug", drug.name)) for drug in drugs]
    done = 0
    for start, end, mark in sorted(marks, key=lambda mark: mark[0]):
        if end > done:
            yield Piece(text[done:start])
            yield mark._replace(text=text[max(start, done) : end])
            done = end
    yield Piece(text[done:])


def _style(reaction: Mention | Reaction) -> str:
    if isinstance(reaction, Mention) and reaction.review in ("confirmed", "rejected"):
        return reaction.review
    if reaction.status != "reported":
        return "excluded"
    return "serious" if reaction.serious else "reported"
