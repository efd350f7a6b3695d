"""Real reviews as daily counts, with rises planted in them, and the two detectors that are scored on them."""

import copy
import gzip
import itertools
import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
from scipy import stats

from sidestream.models.drugs import DrugFinder
from sidestream.services.signals.detector import Detector
from sidestream.services.signals.evidence import Voices
from sidestream.services.signals.history import build_history
from sidestream.services.signals.series import (
    ALL_DRUGS,
    QUIET_DAYS,
    SITUATION_PREFIX,
    SLOW_LOOKBACK_DAYS,
    Series,
)
from sidestream.services.signals.thresholds import Rules

LACK_OF_EFFECT = SITUATION_PREFIX + "lack_of_effect"
UNCOMMON = (0.0003, 0.005)  # of all reviews report it
FIRST_PLANTED_DAY = 120
GRACE_DAYS = 14  # after a rise's end, in which finding it still counts


class Review(NamedTuple):
    product: str
    drug: str
    day: date
    drugs: frozenset
    pairs: frozenset


@dataclass
class Planted:
    kind: tuple
    series: Series
    first: int
    last: int


def read_posts(path):
    """The reviews of the main collection, oldest first, and the products by their number of reviews."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        posts = [post for post in map(json.loads, file) if post.get("collection") != "psychiatric"]
    ranked = [product for product, _ in Counter(post["drug"] for post in posts).most_common()]
    return sorted(posts, key=lambda post: post["created_at"]), ranked


def as_reviews(posts, readings):
    """From posts and what `annotate --json` made of them. A text that is posted again reports nothing."""
    by_id, finder, seen = {post["id"]: post for post in posts}, DrugFinder(), set()
    for reading in readings:
        post = by_id[reading["id"]]
        drug = finder.resolve(post["drug"]) or post["drug"]
        pairs = {(drug, SITUATION_PREFIX + tag) for tag in reading["tags"]}
        for one in reading["reactions"]:
            if one["status"] == "reported" and one["concept_id"]:
                blamed = [drug] if one["attribution"] == "assumed" else one["drugs"]
                pairs |= {(name, one["concept_id"]) for name in blamed}
        if (drug, post["text"].casefold()) in seen:
            pairs = set()
        seen.add((drug, post["text"].casefold()))
        named = {drug, *(name for name, _ in pairs), *(mention["name"] for mention in reading["drugs"])}
        day = date.fromisoformat(post["created_at"][:10])
        yield Review(post["drug"], drug, day, frozenset(named), frozenset(pairs))


class Forum:
    """`volumes` are by day and drug. `reports` has the day and number of each review in each series."""

    def __init__(self, reviews, groups):
        self.groups = groups
        self.first, self.last = reviews[0].day, reviews[-1].day
        self.volumes, self.reports, self.planted = Counter(), defaultdict(frozenset), []
        self._holding, self._began, self._numbers = defaultdict(list), {}, itertools.count()
        for group, members in groups.items():
            for member in members:
                self._holding[member].append(group)
        self._add(reviews)
        for review in reviews:
            self._began.setdefault(review.drug, review.day)
        self.drug_years = sum((self.last - day).days for day in self._began.values()) / 365
        low, high = (share * len(reviews) for share in UNCOMMON)
        self._uncommon = sorted(
            series.concept_id
            for series, found in self.reports.items()
            if series.drug == ALL_DRUGS
            and not (series.is_group or series.is_situation)
            and low <= len(found) <= high
        )

    def _add(self, reviews):
        added = defaultdict(set)
        for review, number in zip(reviews, self._numbers, strict=False):
            self.volumes.update((review.day, drug) for drug in (ALL_DRUGS, *review.drugs))
            for drug, concept in review.pairs:
                for series in itertools.product((drug, ALL_DRUGS), (concept, *self._holding[concept])):
                    added[Series(*series)].add((review.day, number))
        for series, found in added.items():
            self.reports[series] |= found

    def planting(self, random, kinds):
        """A copy with one rise for each drug. A kind is what rises, the extra people and the weeks."""
        forum = copy.copy(self)
        forum.volumes, forum.reports, forum.planted = self.volumes.copy(), self.reports.copy(), []
        drugs, concepts = (
            random.permutation(names).tolist() for names in (sorted(self._began), self._uncommon)
        )
        for drug, concept, kind in zip(drugs, concepts, kinds, strict=False):
            what, people, weeks = kind
            series = Series(drug, LACK_OF_EFFECT if what == "lack of effect" else concept)
            since = self._began[drug] + timedelta(FIRST_PLANTED_DAY)
            if (room := (self.last - since).days - 7 * weeks) > 0:
                first = since + timedelta(int(random.integers(room)))
                days = [first + timedelta(day) for day in random.integers(7 * weeks, size=people).tolist()]
                forum._add([Review("", drug, day, {drug}, {series}) for day in days])
                forum.planted.append(
                    Planted(kind, series, first.toordinal(), first.toordinal() + 7 * weeks - 1)
                )
        return forum

    def rises(self):
        first = self.first.toordinal()
        counts = Counter((day, *series) for series, found in self.reports.items() for day, _ in found)
        history = build_history(
            first - SLOW_LOOKBACK_DAYS,
            self.last.toordinal(),
            [("", day, people, drug) for (day, drug), people in self.volumes.items()],
            [("", day, people, drug, concept) for (day, drug, concept), people in counts.items()],
            {"": ("",)},
        )

        def recount(series, first, last, _):
            drugs = history.members.get(series.drug, [series.drug])
            found = {one for drug in drugs for one in self.reports.get((drug, series.concept_id), ())}
            people = sum(first <= day.toordinal() <= last for day, _ in found)
            return Voices(people, people)

        return list(Detector(history, Rules(self.groups), first, recount=recount).rises())

    def sidestream_alarms(self):
        """Each alarm's series, first day and day of detection."""
        return [rise[:3] for rise in self.rises()]

    def ears_alarms(self, alpha=0.025, baseline=7, least_posts=3):
        """EARS on weekly counts. By day, as in epitweetr, it would hardly ever see three posts."""
        first = self.first.toordinal()
        weekly = {
            series: Counter((day.toordinal() - first) // 7 for day, _ in found)
            for series, found in self.reports.items()
            if series.drug != ALL_DRUGS and not series.is_group
        }
        factor = stats.t.ppf(1 - alpha, baseline - 1) * np.sqrt(1 + 1 / baseline)
        alarms = []
        for series, weeks in weekly.items():
            for week in (
                week for week, people in weeks.items() if people >= least_posts and week >= baseline
            ):
                past = np.array([weeks[week - back] for back in range(1, baseline + 1)])
                if weeks[week] > past.mean() + factor * past.std(ddof=1):
                    alarms.append((series, first + 7 * week, first + 7 * week + 6))
        return alarms


def episodes(alarms):
    """Each alert's series, first day, day of detection and last day."""
    found, latest = [], {}
    for series, first, last in sorted(alarms, key=lambda alarm: alarm[2]):
        if series in latest and first - latest[series][3] <= QUIET_DAYS:
            latest[series][3] = last
        else:
            latest[series] = [series, first, last, last]
            found.append(latest[series])
    return found


def delay(rise, alarms):
    """Days from a planted rise's start to its own series' first alarm, or None if it was missed."""
    own = (day for series, _, day in alarms if series == rise.series)
    return min((day - rise.first for day in own if rise.first <= day <= rise.last + GRACE_DAYS), default=None)
