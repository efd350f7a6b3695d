"""Labelled posts as windows with targets, which say only as much as their corpus knows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ...corpora.labelled import Gold, LabelledPost
from ...corpora.medicines import Medicines
from ...networks.pieces import Ids
from ...records import CRITERIA, ROLES, STATUSES, Document
from ..outputs import (
    BEGINS,
    BLAME,
    CLASSES,
    COLUMNS,
    DETAILS,
    HOLDS_REPORT,
    OUTSIDE,
    REPORTED,
    ROLE,
    SIGN,
    SIGN_NAMES,
)
from ..windows import Windows
from ..words import Words

Targets = NDArray[np.float16]

_LONGEST_GAP = 25  # characters between the parts of a span that is still learned as one
_DOUBT = 0.35  # the target for seriousness that the labeller doubted


@dataclass(slots=True)
class Example:
    rows: Ids
    targets: Targets
    """For each piece and column, NaN where nothing is known. From labels, the status columns mark the
    classes that are allowed; from the teacher, they hold its chances."""
    from_teacher: bool = False


def examples_of(
    posts: Sequence[LabelledPost], documents: Sequence[Document], words: Words, windows: Windows
) -> list[Example]:
    """`documents` are the posts as they are shown, which may be with or without their product."""
    of_words = np.full((len(words.starts), COLUMNS), np.nan, np.float16)
    of_products = np.full((len(posts), len(ROLES)), np.nan, np.float16)
    for number, (post, document) in enumerate(zip(posts, documents, strict=True)):
        medicines = Medicines(post, document)
        _Marker(post, medicines, words, number, of_words).mark()
        if document.assumed_drug:
            of_products[number] = _role_targets(medicines, document.assumed_drug)
    targets = np.full((sum(map(len, windows.rows)), COLUMNS), np.nan, np.float16)
    targets[windows.places] = of_words
    targets[windows.heads, ROLE] = of_products[windows.posts]
    parts = np.split(targets, windows.heads[1:])
    for part in parts:
        if not np.isnan(part[:, OUTSIDE]).all():
            part[0, HOLDS_REPORT] = ((part[:, REPORTED] == 1) & (part[:, OUTSIDE] == 0)).any()
    return [Example(rows, part) for rows, part in zip(windows.rows, parts, strict=True)]


class _Marker:
    """Writes one post's targets into the rows of its words."""

    def __init__(self, post: LabelledPost, medicines: Medicines, words: Words, number: int, targets: Targets):
        first, last = words.bounds[number : number + 2]
        self._post, self._medicines, self._targets = post, medicines, targets[first:last]
        self._starts, self._ends = words.starts[first:last], words.ends[first:last]
        self._drugs = [(drug, word - first) for drug, word in words.drugs[number]]

    def mark(self) -> None:
        post, targets = self._post, self._targets
        targets[:, :CLASSES] = not post.complete
        targets[:, OUTSIDE], targets[:, REPORTED] = 1, 0
        for start, end in post.unjudged:
            targets[self._words(start, end), :CLASSES] = np.nan
        # Where spans overlap, the reported and then the earlier one is written last, and wins.
        for gold in sorted(post.reactions, key=lambda g: (g.status == "reported", -g.start, g.end)):
            self._mark_mention(gold)
        for drug, word in self._drugs:
            targets[word, ROLE] = _role_targets(self._medicines, drug.name)
        if post.signs is not None:
            self._mark_signs()

    def _mark_mention(self, gold: Gold) -> None:
        ranges = gold.ranges
        if all(after[0] - before[1] <= _LONGEST_GAP for before, after in pairwise(ranges)):
            ranges = [(gold.start, gold.end)]
        for start, end in ranges:
            rows = self._targets[self._words(start, end)]
            rows[:, : BEGINS + 1] = 0
            rows[:, 1 + STATUSES.index(gold.status)] = 1
            rows[:1, BEGINS] = 1
            if gold.status == "reported" and (blamed := self._medicines.blamed_for(gold)) is not None:
                before = [drug.name for drug, _ in self._drugs if drug.start < start]
                after = [drug.name for drug, _ in self._drugs if drug.start >= start]
                pointed = (
                    self._medicines.product,
                    before[-1] if before else None,
                    after[0] if after else None,
                )
                rows[:, BLAME] = [name in blamed if name else np.nan for name in pointed]

    def _mark_signs(self) -> None:
        signs = self._targets[:, SIGN]
        signs[:, : None if self._post.complete else -len(DETAILS)] = 0
        for sign in sorted(self._post.signs or (), key=lambda sign: sign.kind != "possibly_serious"):
            rows = signs[self._words(sign.start, sign.end)]
            if sign.kind == "possibly_serious":
                rows[:, 0], rows[:, 1 : 1 + len(CRITERIA)] = _DOUBT, np.nan
            elif sign.kind in SIGN_NAMES:
                rows[:, SIGN_NAMES.index(sign.kind)] = 1
                rows[:, 0] = 1 if sign.kind in CRITERIA else rows[:, 0]

    def _words(self, start: int, end: int) -> slice:
        return slice(self._ends.searchsorted(start, "right"), self._starts.searchsorted(end))


def _role_targets(medicines: Medicines, name: str) -> list[float]:
    if role := medicines.roles.get(name):
        return [role == other for other in ROLES]
    suspects = medicines.suspects
    return [np.nan if suspects is None else name in suspects, *[np.nan] * (len(ROLES) - 1)]
