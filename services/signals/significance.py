"""The count model: how surprising it is that so many of a drug's posters report one thing."""

from math import lgamma
from typing import NamedTuple

import numpy as np

from .history import Floats

_TAIL_TERMS = 400
_LEAST_LOG_CHANCE = -300.0


class Comparison(NamedTuple):
    """Reports against expectation, in arrays of one shape. Every field adds up over sources."""

    observed: Floats
    posters: Floats
    expected: Floats
    doubt: Floats
    """The variance of `expected`: from a short baseline, from overdispersion and from drift."""

    def at(self, *index: object) -> "Comparison":
        return Comparison(*(values[index] for values in self))  # type: ignore[index]

    def without(self, people: float) -> "Comparison":
        """As if these people had never posted."""
        observed = np.maximum(np.floor(self.observed - people + 0.5), 0)
        posters = self.posters - (self.observed - observed)
        scale = posters / np.maximum(self.posters, 1)
        return Comparison(observed, posters, self.expected * scale, self.doubt * scale**2)

    def shrunk(self, share: float) -> "Comparison":
        """As if only this share of all the posts had been written: what so many in clusters are worth."""
        posters = self.posters * share
        observed = np.minimum(np.round(self.observed * share), np.ceil(posters))
        return Comparison(observed, np.ceil(posters), self.expected * share, self.doubt * share**2)


def strength(comparison: Comparison) -> Floats:
    """-log10 of the chance of at least the observed count, under a beta-binomial law.

    It is the negative binomial's bounded kin: a burst's own posts are part of the drug's volume, and no
    more people can report than posted.

    >>> steady = Comparison(*np.array([[3.0], [3.0], [0.3], [1e-9]]))
    >>> strength(steady).round(2)
    array([3.])
    """
    k, n = comparison.observed, np.maximum(comparison.posters, 1)
    share = np.clip(comparison.expected / n, 1e-9, 1 - 1e-6)
    correlation = np.clip(comparison.doubt / (n * n * share * (1 - share)), 1e-7, 0.9)
    a, b = share * (1 / correlation - 1), (1 - share) * (1 / correlation - 1)
    log_first = _log_beta(k + a, n - k + b) - _log_beta(a, b) - _log_beta(k + 1, n - k + 1) - np.log1p(n)
    # Each further term is a simple ratio of the one before.
    terms = int(min(_TAIL_TERMS + 3 * comparison.expected.max(), (n - k).max()))
    j, n, a, b = k[:, None] + np.arange(terms), n[:, None], a[:, None], b[:, None]
    ratios = np.maximum(n - j, 0) * (j + a) / ((j + 1) * (np.maximum(n - j - 1, 0) + b))
    with np.errstate(over="ignore", invalid="ignore"):
        log_tail = log_first + np.log1p(np.cumprod(ratios, axis=1).sum(1))
    strengths: Floats = -np.clip(log_tail / np.log(10), _LEAST_LOG_CHANCE, 0)
    return np.where(k > comparison.expected, strengths, 0)


def _log_beta(a: Floats, b: Floats) -> Floats:
    # Few counts get this far, so this is quicker than importing SciPy.
    return np.array(
        [lgamma(x) + lgamma(y) - lgamma(x + y) for x, y in zip(a.tolist(), b.tolist(), strict=True)]
    )
