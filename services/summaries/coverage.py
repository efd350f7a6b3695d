"""How much of what people report has a glossary entry, and which entries to write next."""

from msgspec import Struct
from sqlalchemy import func, select

from ...config.glossary import glossary_in
from ..store import Store
from ..store.tables import findings


class Coverage(Struct, frozen=True):
    mentions: int
    """Reported reactions with a concept. One that has two suspect drugs counts once."""
    covered: int
    missing: dict[str, int]
    """The mentions of each concept without an entry, most first."""


def glossary_coverage(store: Store, lang: str = "en") -> Coverage:
    glossary = glossary_in(lang, store.settings)
    found = findings.c
    mentions = (
        select(*found["post_key", "start", "end", "concept"])
        .where(found.counted, found.concept.is_not(None))
        .distinct()
        .subquery()
    )
    with store.read() as connection:
        rows = connection.execute(select(mentions.c.concept, func.count()).group_by(mentions.c.concept)).all()
    counts = sorted(rows, key=lambda row: (-row[1], row[0]))
    missing = {concept: count for concept, count in counts if glossary.get(concept) is None}
    total = sum(count for _, count in counts)
    return Coverage(total, total - sum(missing.values()), missing)
