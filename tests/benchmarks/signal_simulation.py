"""A simulated year of counts with planted rises, and the two detectors that are scored on it."""

from dataclasses import dataclass
from datetime import date

import numpy as np
from scipy import stats

from sidestream.services.signals.detector import Detector
from sidestream.services.signals.history import History, Stream
from sidestream.services.signals.series import ALL_DRUGS, LOOKBACK_DAYS, QUIET_DAYS, Series
from sidestream.services.signals.thresholds import Rules

FIRST_DAY = date(2025, 1, 6)
SCORED_FROM = 28
REPORTS_A_POST = 0.3
DISPERSION = 0.2  # the squared coefficient of variation of a pair's share from day to day
NEWS_DAYS_A_YEAR = 2  # for each drug
WEEK = np.array([1.1, 1.15, 1.1, 1.05, 1.0, 0.8, 0.8])


@dataclass
class Planted:
    kind: tuple
    drug: int
    concept: int
    first: int
    last: int
    expected: float


class World:
    """`counts` is by drug, concept and day; `volume` by drug and day."""

    def __init__(self, seed, drugs=200, concepts=300, days=365, posts_a_day=5000):
        self.random = random = np.random.default_rng(seed)
        self.days = days
        liking = _zipf(concepts) * random.lognormal(0, 1, (drugs, concepts))  # each drug has its own profile
        self.share = REPORTS_A_POST * liking / liking.sum(1, keepdims=True)
        self.usual = posts_a_day * _zipf(drugs)[:, None] * WEEK[np.arange(days) % 7]
        ordinary = random.poisson(self.usual * random.gamma(25, 1 / 25, (drugs, days)))
        news = random.random((drugs, days)) < NEWS_DAYS_A_YEAR / 365
        extra = random.poisson(self.usual * news * random.uniform(2, 9, (drugs, days)))
        self.volume = ordinary + extra
        # Half of the news days bring patients, who report as usual, and half bring only chatter.
        self.patients = ordinary + extra * (random.random((drugs, days)) < 0.5)
        self.counts = np.empty((drugs, concepts, days), np.int32)
        for drug in range(drugs):
            noise = random.gamma(1 / DISPERSION, DISPERSION, (concepts, days))
            chance = np.minimum(self.share[drug, :, None] * noise, 1)
            self.counts[drug] = random.binomial(self.patients[drug], chance)
        self.planted = []
        self._taken = {}

    def plant(self, kind, count, extra_people, *, length=1, by_reports=False):
        """`extra_people(expected)` gives each day's extra reports. Pairs are drawn evenly or by reports."""
        chances = (self.share * self.usual[:, :1]).ravel()
        pairs = self.random.choice(
            len(chances), 20 * count, p=chances / chances.sum() if by_reports else None
        )
        goal = len(self.planted) + count
        for pair in pairs:
            first = int(self.random.integers(SCORED_FROM, self.days - length + 1))
            if len(self.planted) == goal or any(abs(first - day) < 60 for day in self._taken.get(pair, ())):
                continue
            self._taken.setdefault(pair, []).append(first)
            drug, concept = divmod(int(pair), self.share.shape[1])
            days = slice(first, first + length)
            expected = self.share[drug, concept] * self.patients[drug, days]
            people = np.ceil(extra_people(expected)).astype(np.int32)
            self.counts[drug, concept, days] += people
            self.volume[drug, days] += people
            self.planted.append(
                Planted(kind, drug, concept, first, first + length - 1, float(expected.mean()))
            )

    def history(self):
        drugs, concepts, _ = self.counts.shape
        series = [Series(drug_name(d), concept_name(c)) for d in range(drugs) for c in range(concepts)]
        history = History(FIRST_DAY.toordinal() - LOOKBACK_DAYS, [drug_name(d) for d in range(drugs)], series)
        table = np.vstack([self.counts.sum(0, dtype=np.int32), self.counts.reshape(-1, self.days)])
        day, row = table.T.nonzero()
        volume = np.pad(np.vstack([self.volume.sum(0), self.volume]), ((0, 0), (LOOKBACK_DAYS, 0))).astype(
            float
        )
        people = table[row, day].astype(float)
        history.streams.append(
            Stream(("",), volume, np.ones(volume.shape[1]), row, day + LOOKBACK_DAYS, people)
        )
        return history


def drug_name(number):
    return f"drug{number:04}"


def concept_name(number):
    return f"C{number:07}"


def _zipf(size):
    weights = 1 / np.arange(1, size + 1)
    return weights / weights.sum()


def sidestream_alarms(world):
    """Each alarm's drug (None for all), concept, first day and day of detection."""
    origin = FIRST_DAY.toordinal()
    return [
        (None if drug == ALL_DRUGS else int(drug[4:]), int(concept[1:]), first - origin, last - origin)
        for (drug, concept), first, last, *_ in Detector(world.history(), Rules({}), origin).rises()
    ]


def ears_alarms(world, alpha=0.025, baseline_days=7, least_posts=3):
    """EARS with a t prediction interval, as in epitweetr, without its down-weighting of past signals."""
    factor = stats.t.ppf(1 - alpha, baseline_days - 1) * np.sqrt(1 + 1 / baseline_days)
    drug, concept, day = (world.counts >= least_posts).nonzero()
    drug, concept, day = (values[day >= baseline_days] for values in (drug, concept, day))
    past = world.counts[drug[:, None], concept[:, None], day[:, None] - np.arange(1, baseline_days + 1)]
    high = world.counts[drug, concept, day] > past.mean(1) + factor * past.std(1, ddof=1)
    return [(d, c, t, t) for d, c, t in zip(*(v[high].tolist() for v in (drug, concept, day)), strict=True)]


def false_alerts_a_fortnight(world, alarms):
    """In a world with nothing planted. Alarms within a week of one another are one alert."""
    latest, episodes = {}, 0
    for drug, concept, first, day in sorted(alarms, key=lambda alarm: alarm[3]):
        episodes += day >= SCORED_FROM and first - latest.get((drug, concept), -99) > QUIET_DAYS
        latest[drug, concept] = day
    return episodes / (world.days - SCORED_FROM) * 14


def delays(world, alarms):
    """By kind, each planted rise with the days until its own pair's first alarm, or None if it was missed."""
    days, found = {}, {}
    for drug, concept, _, day in alarms:
        days.setdefault((drug, concept), []).append(day)
    for rise in world.planted:
        within = [day for day in days.get((rise.drug, rise.concept), ()) if rise.first <= day <= rise.last]
        found.setdefault(rise.kind, []).append((rise, min(within) - rise.first if within else None))
    return found
