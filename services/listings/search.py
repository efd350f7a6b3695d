"""Searching posts for words, however their apostrophes were typed or escaped."""

import re

from sqlalchemy import ColumnElement, FromClause, func, select

from ...streams.screening import repair_text
from ..store.tables import posts

_MOST_WORDS = 10
_SPELLINGS = {
    "'": ["’", "‘", "ʼ", "´", "`", "&#039;", "&#39;", "&#x27;", "&apos;", "&rsquo;", "&#8217;"],
    "&": ["&amp;"],
}


def words_of(search: str | None) -> list[str]:
    """The words that a post must hold. People put a phrase in quotes, which are left out.

    >>> words_of('“can’t sleep”')
    ["can't", 'sleep']
    """
    search = repair_text(search or "")
    for plain, spellings in _SPELLINGS.items():
        for spelling in spellings:
            search = search.replace(spelling, plain)
    return re.findall(r'[^\s"“”]+', search)[:_MOST_WORDS]


def holding(table: FromClause, words: list[str]) -> list[ColumnElement[bool]]:
    """The conditions for the rows of `table` whose post holds every word."""
    stored = posts.alias()
    conditions: list[ColumnElement[bool]] = []
    for word in words:
        text: ColumnElement[str] = stored.c.text
        for plain, spellings in _SPELLINGS.items():
            for spelling in spellings if plain in word else ():
                text = func.replace(text, spelling, plain)
        found = select(text).where(stored.c.key == table.c.post_key).correlate_except(stored)
        conditions.append(found.scalar_subquery().icontains(word, autoescape=True))
    return conditions
