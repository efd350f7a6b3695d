"""Which reports are independent: a person counts once, and so does a text, however often it is copied."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Literal, NamedTuple
from zlib import crc32

from rapidfuzz import process
from rapidfuzz.distance import Indel, LCSseq

Role = Literal["counted", "same_author", "copy"]

_NOT_WORDING = re.compile(r"(?:\b(?:rt|via|cc):? ?)?@[\w.-]+|https?://\S+|www\.\S+|^\W*rt\b")
_WORD = re.compile(r"#?[^\W_]+(?:['’][^\W_]+)?")
_MOST_WORDS = 400
_MOST_COMPARISONS = 500  # a text is compared with this many before it, so that a flood stays linear
_LEAST_SHARED_WORDS = 9  # people write shorter sentences alike by chance
_NEAR = 0.82  # the share of two texts' words that they have in common, in order
_LEAST_QUOTED_WORDS = 14
_SHORT_TEXT_LIFE = timedelta(7)  # after which the same few words are another person's own
_END_OF_TIME = datetime.max.replace(tzinfo=UTC)


class Report(NamedTuple):
    post_key: str
    source: str
    day: date | None
    created_at: datetime | None
    author: str | None
    thread: str | None
    wording: str
    text: str | None
    """None if it was withheld or has expired. Only its exact copies are then known."""


def in_order(reports: Sequence[Report]) -> list[Report]:
    """Oldest first, so that who counts never depends on the order of arrival."""
    return sorted(
        reports, key=lambda report: (report.created_at or _END_OF_TIME, report.text or "", report[0])
    )


def roles(reports: Sequence[Report]) -> list[Role]:
    """Each report's role, given those before it. A post without an author is a separate person.

    Texts are compared with originals only, never with copies, so similar posts cannot form a chain.
    """
    found: list[Role] = []
    authors: set[str] = set()
    seen: dict[str, Report] = {}  # by wording and by words, the report that later ones copy
    originals: list[str] = []
    for report in reports:
        words = _words(report.text or "")
        same = seen.get(report.wording) or seen.get(words)
        if same and _alike_by_chance(report, words, same, authors):
            same = None
        if same or _near_copy(words, originals[-_MOST_COMPARISONS:]):
            found.append("copy")
        else:
            found.append("same_author" if report.author in authors else "counted")
            authors.add(report.author or report.post_key)
            originals.append(words)
        seen[report.wording] = seen[words or report.wording] = same or report
    return found


def count_people(reports: Sequence[Report]) -> int:
    return len(reports) if len(reports) < 2 else roles(in_order(reports)).count("counted")


def _words(text: str) -> str:
    """One character a word, which RapidFuzz compares quickly, without what copiers add at the end."""
    words = _WORD.findall(_NOT_WORDING.sub(" ", text.casefold()))
    core = len(words)
    while core and (words[core - 1].startswith("#") or words[core - 1].isdigit()):
        core -= 1
    kept = (words[:core] if core > 3 else words)[:_MOST_WORDS]
    return "".join([chr(crc32(word.lstrip("#").replace("’", "'").encode()) % 0xD000) for word in kept])


def _alike_by_chance(report: Report, words: str, earlier: Report, authors: set[str]) -> bool:
    """Or one "it gave me a seizure" would silence everyone who ever wrote that again."""
    if not (report.created_at and earlier.created_at) or report.author in authors:
        return False
    return 0 < len(words) < _LEAST_SHARED_WORDS and report.created_at - earlier.created_at > _SHORT_TEXT_LIFE


def _near_copy(words: str, originals: list[str]) -> bool:
    if len(words) < _LEAST_SHARED_WORDS:
        return False
    alike = process.extract(words, originals, scorer=Indel.normalized_similarity, score_cutoff=0.6, limit=5)
    for original, similarity, _ in alike:
        shared = LCSseq.similarity(words, original)
        quoted = shared >= _LEAST_QUOTED_WORDS and shared >= 0.95 * min(len(words), len(original))
        if quoted or (shared >= _LEAST_SHARED_WORDS and similarity >= _NEAR):
            return True
    return False
