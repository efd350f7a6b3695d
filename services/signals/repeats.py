"""Finds the reports that repeat another post's text. Each is compared with a few neighbours, and only once.

A copy says nothing that its original does not: the same drugs, with the same reactions or fewer. So it is
enough to look among the reports of one of its pairs.
"""

from bisect import bisect, insort
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache, cached_property
from operator import attrgetter
from typing import Any

from sqlalchemy import CompoundSelect, Connection, Table, bindparam, delete, select, union_all

from ..store.counted import SITUATION_PREFIX, UNCODED, Change, Counted, queue_stored, read_counted
from ..store.engines import among, insert_rows
from ..store.places import place_of
from ..store.tables import changed_posts, copies, findings, pair_totals, post_flags, posts
from .wordings import is_near, is_short, words_of

_NEIGHBOURS = 40  # on each side, so that a flood stays linear
_NEAR_IN_TIME = timedelta(7)  # over months, different people come to write much the same sentence
_NO_TIME = datetime.min.replace(tzinfo=UTC)
_PLACE = attrgetter("place")

_Pair = tuple[str, str, str]
"""A dataset, a drug and a concept."""


@dataclass(eq=False)
class _Report:
    key: str
    post: Counted
    text: str | None = None
    """None if it was withheld or has expired. Only its exact copies are then known."""

    def __post_init__(self) -> None:
        self.time = self.post.created_at or _NO_TIME
        self.place = place_of(self.post.created_at, self.key)
        self.claims = _claims(self.post)
        self.pairs = {(self.post.dataset, drug, concept) for drug, concept, _ in self.claims}

    @cached_property
    def words(self) -> str:
        return words_of(self.text or "")


def mark_copies(connection: Connection, changes: Sequence[Change]) -> bool:
    """Decide it for each changed post, in `after` and in the table. True means that it queued more."""
    altered = [c for c in changes if not c.in_counts or _substance(c.before) != _substance(c.after)]
    undecided = {c.key: c.after for c in altered if c.after}
    undecided |= {
        c.key: c.after for c in changes if c.after and (c.after.original or (c.before and c.before.original))
    }
    orphans = _copies_of(connection, [c.key for c in altered if c.in_counts]) - undecided.keys()
    queue_stored(connection, orphans)
    _unmark(connection, [key for key, post in undecided.items() if post.original])
    for post in undecided.values():
        post.original = post.echo = None

    telling = (key for key, post in undecided.items() if any(one.concept_id is not None for one in post.told))
    new = sorted((_Report(key, undecided[key]) for key in telling), key=_PLACE)
    stored = _neighbours(connection, new, orphans | undecided.keys())
    displaced = _compare(connection, new, stored, late={c.key for c in altered})
    # A post that comes late may be the original of one that is counted. That one is decided again.
    queue_stored(connection, displaced.keys() | (_copies_of(connection, displaced) - undecided.keys()))
    _unmark(connection, displaced)
    marks = [(r.key, r.post.original, r.post.echo) for r in new if r.post.original]
    marks += [(key, original, False) for key, original in displaced.items()]
    insert_rows(connection, copies, [dict(zip(copies.c.keys(), mark, strict=True)) for mark in marks])
    return bool(orphans or displaced)


def _copies_of(connection: Connection, keys: Collection[str]) -> set[str]:
    return set(
        connection.scalars(select(copies.c.post_key).where(among(connection, copies.c.original, keys)))
    )


def _unmark(connection: Connection, keys: Collection[str]) -> None:
    if keys:
        connection.execute(delete(copies).where(among(connection, copies.c.post_key, keys)))


def _claims(post: Counted) -> set[tuple[str, str, bool]]:
    """Each drug and concept, and once more if it is serious."""
    return {
        (told.drug, told.concept_id, serious)
        for told in post.told
        if told.concept_id is not None
        for serious in (False, told.marked)
    }


def _substance(post: Counted | None) -> object:
    return post and (post.wording, post.created_at, post.author, _claims(post))


def _compare(
    connection: Connection, new: Sequence[_Report], stored: Mapping[str, _Report], late: Collection[str]
) -> dict[str, str]:
    """Mark the new reports that repeat earlier ones, and return the stored ones that repeat a `late` one."""
    known = {**stored, **{report.key: report for report in new}}
    for key, text in connection.execute(
        select(*posts.c["key", "text"]).where(among(connection, posts.c.key, known))
    ):
        known[key].text = text
    by_pair: dict[_Pair, list[_Report]] = defaultdict(list)
    for report in sorted(stored.values(), key=_PLACE):
        for pair in report.pairs:
            by_pair[pair].append(report)
    displaced: dict[str, str] = {}
    for report in new:
        others = min((by_pair[pair] for pair in sorted(report.pairs)), key=len)
        at = bisect(others, report.place, key=_PLACE)
        # Only originals are compared, so that similar posts cannot form a chain. But a copy close by
        # stands for its original, so that a campaign which goes on remains one text.
        recent: dict[_Report, bool] = {}
        for other in others[max(at - _NEIGHBOURS, 0) : at]:
            original = known.get(other.post.original or other.key)
            if original and not original.post.original and report.claims <= original.claims:
                recent[original] = recent.get(original) or _is_recent(report, other)
        for original, is_recent in recent.items():
            if (echo := _repeats(report, original, is_recent=is_recent)) is not None:
                report.post.original, report.post.echo = original.key, echo
                break
        if report.key in late and not report.post.original:
            for other in others[at : at + _NEIGHBOURS]:
                is_recent = _is_recent(report, other)
                if other.claims <= report.claims and _repeats(other, report, is_recent=is_recent) is not None:
                    displaced[other.key] = report.key
        for pair in report.pairs:
            insort(by_pair[pair], report, key=_PLACE)
    return displaced


def _is_recent(report: _Report, other: _Report) -> bool:
    return abs(report.time - other.time) <= _NEAR_IN_TIME


def _repeats(report: _Report, original: _Report, *, is_recent: bool) -> bool | None:
    """None for a text of its own, False for a copy, and True for an echo."""
    same = report.post.wording == original.post.wording
    if not (same or (is_recent and report.words and is_near(report.words, original.words))):
        return None
    author = report.post.author
    if not (is_short(report.text) or is_short(original.text)) or (author and author == original.post.author):
        return False
    # Or one "it gave me a seizure" would silence everyone who ever wrote that again.
    return bool(author) if _is_recent(report, original) else None


def _neighbours(
    connection: Connection, new: Sequence[_Report], unsure: Collection[str]
) -> dict[str, _Report]:
    """The counted reports that the new ones may repeat, and their originals."""
    sizes = _sizes(connection, {pair for report in new for pair in report.pairs})
    wanted: dict[_Pair, list[_Report]] = defaultdict(list)
    for report in new:
        if sizes.get(rarest := min(sorted(report.pairs), key=lambda pair: sizes.get(pair, 0))):
            wanted[rarest].append(report)
    keys: set[str] = set()
    for (dataset, drug, concept), reports in wanted.items():
        table = post_flags if concept == UNCODED or concept.startswith(SITUATION_PREFIX) else findings
        first, last = reports[0], reports[-1]
        values = {
            "dataset": dataset,
            "drug": drug,
            "what": concept.removeprefix(SITUATION_PREFIX) or "serious",
        }
        values |= {"place": first.place, "most": (_NEIGHBOURS + 1) * len(reports)}  # type: ignore[dict-item]
        wordings = {report.post.wording for report in reports}
        for key, wording, created_at in connection.execute(_around(table), values).all():
            time = created_at or _NO_TIME
            if wording in wordings or max(first.time - time, time - last.time) <= _NEAR_IN_TIME:
                keys.add(key)
    found = read_counted(connection, keys.difference(unsure))
    originals = {post.original for post in found.values() if post.original}
    found |= read_counted(connection, originals.difference(found, unsure))
    return {key: _Report(key, post) for key, post in found.items()}


def _sizes(connection: Connection, pairs: Iterable[_Pair]) -> dict[_Pair, int]:
    """How many counted posts each pair has. What has no total of its own is taken to be common."""
    sizes = {pair: 2**31 for pair in pairs if not (pair[1] and pair[2])}
    total = pair_totals.c
    by_drug = defaultdict(set)
    for _, drug, concept in pairs:
        by_drug[drug].add(concept)
    query = select(*total["dataset", "drug", "concept_id", "posts"]).where(
        total.drug == bindparam("drug"), total.concept_id.in_(bindparam("concepts"))
    )
    for drug, concepts in by_drug.items() if connection.scalar(select(total.posts).limit(1)) else ():
        rows = connection.execute(query, {"drug": drug, "concepts": list(concepts)})
        sizes |= {(dataset, drug, concept): count for dataset, drug, concept, count in rows}
    return sizes


@cache
def _around(table: Table) -> "CompoundSelect[*tuple[Any, ...]]":
    """A pair's nearest reports on both sides of a place, without those that wait to be counted."""
    row = table.c
    waiting = select(changed_posts).where(changed_posts.c.key == row.post_key, ~changed_posts.c.in_counts)
    query = (
        select(*posts.c["key", "wording", "created_at"])
        .join(table, row.post_key == posts.c.key)
        .where(
            (row.concept_id if table is findings else row.kind) == bindparam("what"),
            row.drug == bindparam("drug"),
            row.counted,
            row.dataset.concat("") == bindparam("dataset"),
            ~waiting.exists(),
        )
    )
    before = query.where(row.place < bindparam("place")).order_by(row.place.desc()).limit(_NEIGHBOURS)
    after = query.where(row.place >= bindparam("place")).order_by(row.place).limit(bindparam("most"))
    return union_all(select(before.subquery()), select(after.subquery()))
