"""Reports against expectation, in windows that end on one day: of days, or of weeks."""

import numpy as np

from .baseline import Baselines, expected_people
from .history import Floats, History, Indices, Stream
from .series import LONGEST_RISE_DAYS, LONGEST_SLOW_RISE_DAYS, SLOW_BASELINE_DAYS
from .significance import Comparison
from .sums import Sums

DAYS = np.arange(1, LONGEST_RISE_DAYS + 1)
WEEKS = np.array([21, 28, 42, 56, 70, LONGEST_SLOW_RISE_DAYS])

# Each band of window lengths is compared with a baseline that ends before its longest window starts.
_BANDS = (slice(0, 2), slice(2, 7), slice(7, LONGEST_RISE_DAYS))
_DRIFT = 0.02  # the squared coefficient of variation of a share from month to month
_LEAST_BASELINE_POSTS = 10

_LEAST_SLOW_BASELINE_POSTS = 20
_LEAST_SLOW_BASELINE_DAYS = 56
_PRIOR_REPORTS = 0.5
_MOST_PRIOR_POSTS = 30


def compare_days(
    history: History, baselines: Baselines, stream: Stream, day: int, rows: Indices, observed: Floats
) -> Comparison:
    """By series and by each length in DAYS."""
    daily = stream.volume[:, day : day - LONGEST_RISE_DAYS : -1]
    volume, drugs = daily.cumsum(1), history.drug_of[rows]
    posters = np.maximum(volume[drugs], observed)
    # Good and bad days average out over a window, less so when one day has most of its posts.
    unevenness = (daily[drugs] ** 2).cumsum(1) / np.maximum(posters, 1) ** 2
    expected, uncertainty, dispersion = np.empty((3, *observed.shape))
    usable = np.ones(observed.shape, bool)
    for band in _BANDS:
        baseline = baselines.before(stream, day - band.stop + 1)
        expected[:, band] = expected_people(history, baseline, rows, volume[:, band])
        uncertainty[:, band] = 1 / (baseline.weight[rows, None] + 1)
        dispersion[:, band] = baseline.dispersion[rows, None]
        if band.start:
            usable[:, band] = baseline.posts[rows, None] >= _LEAST_BASELINE_POSTS
        if stream.watchlist_changed(baseline.end - 1, day):
            # A drug whose other posts jump is newly watched, and has no baseline yet.
            others_a_day = ((posters - observed) / DAYS).max(1)
            usable[others_a_day > 3 + 3 * baseline.daily_volume[drugs], band] = False
    spread = expected * (posters - expected)
    share = expected / np.maximum(posters, 1)
    doubt = spread * (uncertainty + (dispersion * unevenness + _DRIFT) * share * (1 - share))
    return Comparison(observed * usable, posters * usable, expected * usable, doubt * usable)


def compare_weeks(
    history: History,
    baselines: Baselines,
    stream: Stream,
    sums: Sums,
    day: int,
    rows: Indices,
    widths: Indices,
) -> Comparison:
    """By series and by width, each against up to a year before its window. `widths` may differ by series."""
    start = np.broadcast_to(day + 1 - widths, (len(rows), widths.shape[-1]))
    observed, posters, reports, posts = sums.window(rows[:, None], start, day + 1, SLOW_BASELINE_DAYS)
    for at, row in enumerate(rows.tolist()):
        if spans := baselines.rises_of(row):
            reports[at], posts[at] = _without_rises(sums, rows[at : at + 1], start[at], spans)
    posts = np.maximum(posts, reports)

    # As for days, a pair starts from its concept's share with all drugs.
    concepts = history.concept_of[rows, None]
    all_reports, all_posts = sums.usual(concepts, start - SLOW_BASELINE_DAYS, start)
    overall = (all_reports + _PRIOR_REPORTS) / (all_posts + 1)
    weight = posts + np.minimum(_PRIOR_REPORTS / overall, _MOST_PRIOR_POSTS / (1 + reports))
    share = np.minimum((reports + _PRIOR_REPORTS) / weight, 1)
    doubt = posters**2 * share * (1 - share) * (1 / (weight + 1) + _DRIFT * share * (1 - share))

    early = sums.usual(concepts, start - SLOW_BASELINE_DAYS, start - _LEAST_SLOW_BASELINE_DAYS + 1)[1]
    usable = sums.quiet[day] & (early > 0) & (posts >= _LEAST_SLOW_BASELINE_POSTS)
    if stream.watchlist_changed(day - LONGEST_SLOW_RISE_DAYS - SLOW_BASELINE_DAYS, day):
        # A drug whose part in the stream has jumped may be newly watched, and then has no baseline yet.
        everyone = sums.window(concepts, start, day + 1, 0).posters
        usable &= (posters - observed) * all_posts <= 3 * posts * everyone
    return Comparison(*(values * usable for values in (observed, posters, share * posters, doubt)))


def _without_rises(
    sums: Sums, row: Indices, start: Indices, spans: list[tuple[int, int]]
) -> tuple[Floats, Floats]:
    """A series' usual reports and posters before each `start`. A rise that lasts becomes the usual level."""
    first, last = np.array(spans).T[:, :, None]
    edges = start - SLOW_BASELINE_DAYS, start
    first, end = np.clip(first, *edges), np.clip(last + 1, *edges)
    whole, risen = np.array(sums.usual(row, *edges)), np.array(sums.usual(row, first, end))
    without = np.where(risen[1].sum(0) <= whole[1] / 2, whole - risen.sum(1), whole)
    latest, since = risen[:, -1], np.array(sums.usual(row, end[-1], start))
    stayed_up = (2 * since[0] * latest[1] > latest[0] * since[1]) & (latest[0] > 0)
    reports, posters = np.where(stayed_up, latest + since, without)
    return reports, posters
