"""A rough look at all days at once. The real tests are far dearer, and see only what passes it."""

from collections.abc import Callable, Sequence

import numpy as np

from .history import Flags, Floats, Indices
from .sums import Sums

_MARGIN = 1.0  # of strength, for all that the real test does better
_AT_ONCE = 20_000


def screen(
    sums: Sequence[Sums],
    rows: Indices,
    days: Indices,
    threshold: Callable[[Indices, Indices], Floats],
    widths: Indices,
    baseline_days: int,
    least: int,
) -> Flags:
    """For each series and day, whether a window may reach the threshold, in one source or in all together."""
    reports = sum(each.observed(rows, days + 1 - widths[-1], days + 1) for each in sums)
    enough = np.flatnonzero(reports >= least)
    enough = enough[rows[enough].argsort(kind="stable")]  # the sums are quickest to search in this order
    passed = np.zeros(len(rows), bool)
    for start in range(0, len(enough), _AT_ONCE):
        part = enough[start : start + _AT_ONCE]
        end, needed = days[part, None] + 1, threshold(rows[part], days[part]) - _MARGIN
        apart = []
        for each in sums:
            window = each.window(rows[part, None], end - widths, end, baseline_days)
            share = (window.usual_reports + 0.3) / (window.usual_posters + 30)
            apart.append(np.array([window.observed, window.posters, share * window.posters]))
        for observed, posters, expected in [*apart, np.sum(apart, axis=0)] if len(apart) > 1 else apart:
            passed[part] |= _may_pass(observed, posters, expected, needed, least).any(1)
    return passed


def _may_pass(observed: Floats, posters: Floats, expected: Floats, needed: Floats, least: int) -> Flags:
    """By the binomial's likelihood ratio, which allows for no doubt about the baseline."""
    rest, expected = posters - observed, np.clip(expected, 1e-9, posters - 1e-9)
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = observed * np.log10(observed / expected) + rest * np.log10(
            (rest + 1e-9) / (posters - expected)
        )
    return (observed >= least) & (observed > 1.3 * expected) & (ratio >= needed)
