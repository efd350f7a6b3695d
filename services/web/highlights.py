"""Cuts a post into pieces to be marked. The template escapes each, so a post is only ever text."""

import html
import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup

from ...models import DrugMention, Reaction
from ..listings.posts import Mention

_MOST_MARKS = 200  # of each kind, so that a post that is all reactions makes no huge page
_ESCAPED = re.compile(r"(&(?:amp;)*(?:#[0-9]{1,7}|#x[0-9a-f]{1,6}|[a-z]{2,8});|\r\n?)", re.IGNORECASE)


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
        (r.start, r.end, Piece("", _style(r), r.concept or "Not coded", n))
        for n, r in enumerate(reactions[:_MOST_MARKS])
    ]
    marks += [(drug.start, drug.end, Piece("", "drug", drug.name)) for drug in drugs[:_MOST_MARKS]]
    done = 0
    for start, end, mark in sorted(marks, key=lambda mark: mark[0]):
        if end > done:
            yield Piece(text[done:start])
            yield mark._replace(text=text[max(start, done) : end])
            done = end
    yield Piece(text[done:])


def unescaped(text: str) -> str:
    """As its writer saw it. Platforms and scrapers leave HTML's escapes in a text, sometimes twice over.

    >>> unescaped("rash &amp;amp; can&#039;t sleep")
    "rash & can't sleep"
    """
    return _ESCAPED.sub(lambda match: _meant(match[0]), text)


def shown(text: str) -> Markup:
    """Like `unescaped`, but each escape keeps its original, so that a selection gives true offsets."""
    parts = enumerate(_ESCAPED.split(text))
    kept = Markup("<span data-raw='{}'>{}</span>")
    return Markup().join(kept.format(json.dumps(part), _meant(part)) if n % 2 else part for n, part in parts)


def _meant(escape: str) -> str:
    if escape.startswith("\r"):
        return "\n"
    return html.unescape(re.sub("(?i)^&(amp;)+(?=.)", "&", escape)).strip("\r") or escape


def _style(reaction: Mention | Reaction) -> str:
    if isinstance(reaction, Mention) and reaction.review in ("confirmed", "rejected"):
        return reaction.review
    if reaction.status != "reported":
        return "excluded"
    return "serious" if reaction.serious else "reported"
