"""Whether a reaction is reported more with one drug than with the others: PRR, ROR and the IC."""

from collections.abc import Iterable
from math import exp, log, sqrt

from msgspec import Struct
from sqlalchemy import Connection, func, select

from ..store.engines import chunks
from ..store.tables import pair_totals
from ..vocabulary.labels.status import GROUP_PREFIX
from .series import ALL_DRUGS

LEAST_REPORTS = 3
TOO_LITTLE_DATA = "too little data"
_Z = 1.959964


class Estimate(Struct, frozen=True):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


class Disproportionality(Struct):
    """A pair's two-by-two table and its measures. A measure is None when `note` says "too little data"."""

    reports: int
    other_reactions: int
    """Of this drug."""
    other_drugs: int
    """With this reaction."""
    neither: int
    prr: Estimate | None = None
    ror: Estimate | None = None
    ic: Estimate | None = None
    note: str | None = None


def measure(a: int, b: int, c: int, d: int) -> Disproportionality:
    """The measures of a table. The IC is the posterior mean of the BCPNN, in bits.

    >>> round(measure(20, 80, 100, 9800).prr.value, 1)
    19.8
    """
    result = Disproportionality(a, b, c, d)
    if a >= LEAST_REPORTS and c + d >= LEAST_REPORTS:
        result.ic = _information_component(a, a + b, a + c, a + b + c + d)
    if result.ic and min(b, c, d) > 0:
        result.prr = _ratio(a / (a + b) / (c / (c + d)), 1 / a - 1 / (a + b) + 1 / c - 1 / (c + d))
        result.ror = _ratio(a * d / (b * c), 1 / a + 1 / b + 1 / c + 1 / d)
    else:
        result.note = TOO_LITTLE_DATA
    return result


def read_disproportionality(
    connection: Connection, pairs: Iterable[tuple[str, str]], dataset: str | None = None
) -> dict[tuple[str, str], Disproportionality]:
    """The measures of every drug and concept id given, over all time. No `dataset` means all of them."""
    wanted = list(pairs)
    if not wanted:
        return {}
    total = pair_totals.c
    people = func.sum(total.people)
    base = select().where(total.drug != ALL_DRUGS, ~total.concept_id.startswith(GROUP_PREFIX))
    if dataset is not None:
        base = base.where(total.dataset == dataset)
    of_drug = base.add_columns(total.drug, people).group_by(total.drug)
    by_drug = {drug: int(count) for drug, count in connection.execute(of_drug)}
    everything = sum(by_drug.values())
    by_concept: dict[str, int] = {}
    by_pair: dict[tuple[str, str], int] = {}
    for concepts in chunks({concept for _, concept in wanted}):
        of_pair = base.add_columns(total.drug, total.concept_id, people).where(total.concept_id.in_(concepts))
        for drug, concept, count in connection.execute(of_pair.group_by(total.concept_id, total.drug)):
            by_pair[drug, concept] = int(count)
            by_concept[concept] = by_concept.get(concept, 0) + int(count)
    results = {}
    for drug, concept in wanted:
        a = by_pair.get((drug, concept), 0)
        b, c = by_drug.get(drug, 0) - a, by_concept.get(concept, 0) - a
        results[drug, concept] = measure(a, b, c, everything - a - b - c)
    return results


def _information_component(pair: int, drug: int, concept: int, total: int) -> Estimate:
    from scipy.special import digamma, polygamma

    # The three shares have beta posteriors. The pair's prior is centred on independence.
    parts = pair + 1, drug + 1, concept + 1
    wholes = total + (total + 2) ** 2 / ((drug + 1) * (concept + 1)), total + 2, total + 2
    of_pair, of_drug, of_concept = digamma(parts) - digamma(wholes)
    value = float(of_pair - of_drug - of_concept) / log(2)
    margin = _Z * sqrt((polygamma(1, parts) - polygamma(1, wholes)).sum()) / log(2)
    return Estimate(value, value - margin, value + margin)


def _ratio(value: float, log_variance: float) -> Estimate:
    factor = exp(_Z * sqrt(log_variance))
    return Estimate(value, value / factor, value * factor)
