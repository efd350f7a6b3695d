"""A class, all drugs or a group of concepts alert only for what no narrower series explains."""

from collections.abc import Callable, Collection, Iterator

import numpy as np

from .history import Flags, Floats, History, Indices
from .series import ALL_DRUGS, Groups, Series, classes_of
from .significance import Comparison, strength

Parts = Callable[[Indices], tuple[Floats, Floats, Flags]]
"""For some series in the same window: reports, expected reports, and whether they lack a baseline."""

_SPREAD_STRENGTH = 2.0


def breadth(history: History, groups: Groups, row: int) -> tuple[int, int, Series]:
    """Sorts each series after those that are part of it."""
    series = history.series[row]
    depth = len(classes_of(series.drug)) if series.drug in history.members else len(history.drugs)
    return 1 if series.drug == ALL_DRUGS else -depth, len(groups.get(series.concept_id, ())), series


def is_spread(
    history: History,
    groups: Groups,
    row: int,
    window: Comparison,
    needed: float,
    least: int,
    parts: Parts,
    rising: Collection[Series],
) -> bool:
    """Whether a rise stands without the parts that alert themselves, and then without one more."""
    if history.series[row].is_group:  # groups overlap, and the smallest that rises speaks for its concepts
        within = (Series(each.drug, member) for each in rising for member in groups.get(each.concept_id, ()))
        rising = {*rising, *within}
    for family in filter(len, _narrower(history, groups, row)):
        observed, expected, explained = parts(family)
        explained |= [history.series[part] in rising for part in family]
        excess = observed - expected
        accounted = excess[explained].clip(0).sum()
        if history.is_class[history.drug_of[row]]:
            # One drug in the news brings its own reactions with it, which is no rise in its class.
            accounted += max(expected.sum() - window.expected[0], 0)
        rest = window.without(accounted)
        if rest.observed[0] < least or strength(rest)[0] < needed:
            return False
        if strength(rest.without(excess[~explained].max(initial=0)))[0] < _SPREAD_STRENGTH:
            return False
    return True


def _narrower(history: History, groups: Groups, row: int) -> Iterator[Indices]:
    """Each way to split a series into narrower ones."""
    drug, concept = history.series[row]
    splits = []
    if drug == ALL_DRUGS or drug in history.members:
        held = np.array([bool(name) and drug in (ALL_DRUGS, *classes_of(name)) for name in history.drugs])
        splits = [(held & kind)[history.drug_of] for kind in (~history.is_class, history.is_class)]
    for of_drugs in splits:
        yield np.flatnonzero(of_drugs & (history.concept_of == history.concept_of[row]))
    if concept in groups:
        members = (history.index.get(Series(ALL_DRUGS, member)) for member in groups[concept])
        in_group = np.isin(history.concept_of, [member for member in members if member is not None])
        for of_drugs in (history.drug_of == history.drug_of[row], *splits):
            yield np.flatnonzero(in_group & of_drugs)
