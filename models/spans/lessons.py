"""Labelled posts as training windows, whose labels say only as much as their corpus knows."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import isqrt
from pathlib import Path

from torch import Tensor

from ..corpora.brat import read_cadec
from ..corpora.invented import read_invented
from ..corpora.labelled import Barred, Gold, LabelledPost, letters, read_labelled
from ..corpora.sider import read_terms
from ..corpora.smm4h import is_for_tuning, read_dev_texts, read_post_labels, read_smm4h
from ..corpora.streams import read_unlabelled
from ..records import STATUSES
from .outputs import CLASSES, OUTSIDE, REPORTED
from .variations import Variations
from .windows import Window

# A word's label is the set of classes that it may have, as bits.
ANYTHING = 2**CLASSES - 1
NOT_REPORTED = ANYTHING & ~(1 << REPORTED)
UNKNOWN = -1
_LONGEST_GAP = 25  # characters between the parts of a span that is still learned as one
_VARIATIONS = 40_000


@dataclass(slots=True)
class Lesson:
    window: Window
    source: str
    allowed: list[int]
    """For each piece. Only a word's first piece is taught."""
    begins: list[int]
    holds_report: int
    teacher: Tensor | None = None


@dataclass
class Material:
    """Posts to learn from, by source, and what is kept apart to choose thresholds."""

    labelled: dict[str, list[LabelledPost]] = field(default_factory=dict)
    unlabelled: list[str] = field(default_factory=list)
    tuning: list[LabelledPost] = field(default_factory=list)
    variations: list[str] = field(default_factory=list)
    """More texts on which the CNN imitates MiniLM."""


def gather(data: Path, extra: Sequence[Path], held_out: Sequence[Path], seed: int = 0) -> Material:
    """Read the corpora, leaving out every copy of a development, tuning or held-out post."""
    tweets = read_smm4h(data / "smm4h" / "train")
    material = Material(tuning=[post for post in tweets if is_for_tuning(post)])
    kept_apart = material.tuning + [post for path in held_out for post in read_labelled(path)]
    barred = Barred(read_dev_texts(data) + [post.text for post in kept_apart])
    seen: set[str] = set()

    def fresh(text: str) -> bool:
        known = len(seen)
        seen.add(letters(text))
        return len(seen) > known and text not in barred

    # A post in two sources is taken from the first, so those with fuller labels come first.
    sources = {
        "extra": [post for path in extra for post in read_labelled(path)],
        "invented": read_invented(),
        "smm4h": tweets,
        "cadec": read_cadec(data / "cadec", "train") + read_cadec(data / "cadec", "validation"),
        "smm4h-posts": [LabelledPost(id="", text=text) for text, adr in read_post_labels(data) if not adr],
    }
    material.labelled = {name: [p for p in posts if fresh(p.text)] for name, posts in sources.items()}
    # Contrasts teach the edge between statuses. Learned with the rest, they cost recall: see Course.
    material.labelled["contrasts"] = []
    for name in ("extra", "invented"):
        posts = material.labelled[name]
        material.labelled["contrasts"] += filter(_is_contrast, posts)
        material.labelled[name] = [post for post in posts if not _is_contrast(post)]
    originals = [post for name in sources for post in material.labelled[name]]
    variations = Variations(originals, _medical_terms(data), random.Random(seed))
    material.variations = variations.draw(_VARIATIONS)
    material.unlabelled = list(filter(fresh, read_unlabelled(data)))
    return material


def _medical_terms(data: Path) -> list[str]:
    """SIDER's names, with those that more labels list repeated more often."""
    terms = read_terms(data / "sider-4.1")
    return [name.lower() for concept, name in terms.names.items() for _ in range(isqrt(terms.uses[concept]))]


def _is_contrast(post: LabelledPost) -> bool:
    """The project's harder examples, and any post whose only labels say that a span is no report."""
    corrects = bool(post.reactions) and not post.complete and not post.reported
    return corrects or str(post.id).startswith(("contrasts-", "reviews-"))


def lessons_of(post: LabelledPost, windows: Iterable[Window], source: str) -> list[Lesson]:
    lessons = []
    for window in windows:
        lesson = unlabelled_lesson(window, source)
        lesson.holds_report = 0
        for first in window.firsts:
            lesson.allowed[first] = 1 << OUTSIDE if post.complete else NOT_REPORTED
        # Where spans overlap, the reported and then the earlier one is written last, and wins.
        for gold in sorted(
            post.reactions, key=lambda gold: (gold.status == "reported", -gold.start, gold.end)
        ):
            _mark(lesson, gold)
        lessons.append(lesson)
    return lessons


def unlabelled_lesson(window: Window, source: str = "unlabelled") -> Lesson:
    return Lesson(window, source, [ANYTHING] * len(window.ids), [UNKNOWN] * len(window.ids), UNKNOWN)


def _mark(lesson: Lesson, gold: Gold) -> None:
    window, ranges = lesson.window, gold.ranges
    if all(after[0] - before[1] <= _LONGEST_GAP for before, after in pairwise(ranges)):
        ranges = [(gold.start, gold.end)]
    for start, end in ranges:
        words = zip(window.firsts, window.starts, window.ends, strict=True)
        firsts = [first for first, word_start, word_end in words if word_start < end and word_end > start]
        for first in firsts:
            lesson.allowed[first] = 1 << (1 + STATUSES.index(gold.status))
            lesson.begins[first] = int(first == firsts[0])
            lesson.holds_report |= gold.status == "reported"


def draw(lessons: Sequence[Lesson], shares: Sequence[float], rng: random.Random) -> list[Lesson]:
    """One epoch's lessons: each appears its share of times, on average."""
    return [
        lesson
        for lesson, share in zip(lessons, shares, strict=True)
        for _ in range(int(share + rng.random()))
    ]
