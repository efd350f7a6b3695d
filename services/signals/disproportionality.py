"""Whether a reaction is reported more with one drug than with the others: PRR, ROR and the IC."""

from collections import Counter
from collections.abc import Collection, Iterable
from math import exp, log, sqrt

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, func, select

from ...config import UserError
from ..figures.counts import total_people
from ..store.engines import among
from ..store.tables import label_drugs, pair_totals
from ..vocabulary.labels.status import LabelStatus, read_labels
from .loading import drugs_in
from .series import ALL_DRUGS, classes_of, is_reaction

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


class Ranked(Struct):
    concept_id: str
    concept: str
    people: int
    serious: int
    """Posts."""
    label: LabelStatus
    measures: Disproportionality


class Ranking(Struct):
    """A drug's reactions that are out of proportion and not on its label, the clearest first."""

    drug: str
    compared_with: str | None
    """A class, or None for all the stored drugs."""
    classes: list[str]
    """Those that it could be compared with, narrowest first."""
    has_label: bool
    """Without a label, every reaction that is out of proportion is listed."""
    reactions: list[Ranked]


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
    connection: Connection,
    pairs: Iterable[tuple[str, str]],
    dataset: str | None = None,
    drugs: Collection[str] | None = None,
) -> dict[tuple[str, str], Disproportionality]:
    """The measures of every drug and concept id given, over all time, against all drugs or only `drugs`.

    Each cell adds up the people of its pairs. No `dataset` means all of them.
    """
    wanted = list(pairs)
    if not wanted:
        return {}
    total, people = pair_totals.c, total_people(pair_totals, dataset)
    compared = total.drug != ALL_DRUGS if drugs is None else among(connection, total.drug, drugs)
    base = select(total.drug, people).where(compared, *_reactions_of(dataset)).group_by(total.drug)
    by_drug = dict(connection.execute(base).all())
    everything = sum(by_drug.values())
    of_concepts = base.group_by(None).where(among(connection, total.concept_id, {pair[1] for pair in wanted}))
    summed = of_concepts.with_only_columns(total.concept_id, people).group_by(total.concept_id)
    by_concept = Counter(dict(connection.execute(summed).all()))
    of_pairs = of_concepts.add_columns(total.concept_id).group_by(total.drug, total.concept_id)
    rows = connection.execute(of_pairs.where(among(connection, total.drug, {pair[0] for pair in wanted})))
    by_pair = Counter({(drug, concept): count for drug, count, concept in rows})
    results = {}
    for drug, concept in wanted:
        a = by_pair[drug, concept]
        b, c = by_drug.get(drug, 0) - a, by_concept[concept] - a
        results[drug, concept] = measure(a, b, c, everything - a - b - c)
    return results


def rank_unlabelled(
    connection: Connection,
    drug: str,
    *,
    within: str | None = None,
    dataset: str | None = None,
    limit: int = 20,
) -> Ranking:
    """Ranked by the lower bound of the IC, which must be above 0. It shrinks what rests on few people.

    Raises UserError if the generic name `drug` is not in the class `within`.
    """
    classes = list(classes_of(drug))
    if within and within not in classes:
        known = f"its classes are {', '.join(classes)}" if classes else "it is in no known class"
        raise UserError(f"{drug} is not in the class {within!r}; {known}")
    total, people = pair_totals.c, total_people(pair_totals, dataset)
    query = select(total.concept_id, func.min(total.concept), people, func.sum(total.serious))
    query = query.where(total.drug == drug, *_reactions_of(dataset)).group_by(total.concept_id)
    rows = {(drug, row[0]): row for row in connection.execute(query.having(people >= LEAST_REPORTS))}
    labels = read_labels(connection, rows)
    unlisted = [pair for pair in rows if labels[pair].status in ("unlabelled", "unknown")]
    peers = drugs_in(connection, within) if within else None
    ranked = sorted(
        (-measures.ic.low, pair, measures)
        for pair, measures in read_disproportionality(connection, unlisted, dataset, peers).items()
        if measures.ic and measures.ic.low > 0
    )
    reactions = [
        Ranked(pair[1], rows[pair][1], rows[pair][2], int(rows[pair][3]), labels[pair].status, measures)
        for _, pair, measures in ranked[:limit]
    ]
    has_label = connection.scalar(select(label_drugs.c.drug).where(label_drugs.c.drug == drug).limit(1))
    return Ranking(drug, within or None, classes, has_label is not None, reactions)


def _reactions_of(dataset: str | None) -> list[ColumnElement[bool]]:
    return [
        is_reaction(pair_totals.c.concept_id),
        *([] if dataset is None else [pair_totals.c.dataset == dataset]),
    ]


def _information_component(pair: int, drug: int, concept: int, total: int) -> Estimate:
    from scipy.special import digamma, zeta

    # The three shares have beta posteriors. The pair's prior is centred on independence.
    parts = pair + 1, drug + 1, concept + 1
    wholes = total + (total + 2) ** 2 / ((drug + 1) * (concept + 1)), total + 2, total + 2
    of_pair, of_drug, of_concept = digamma(parts) - digamma(wholes)
    value = float(of_pair - of_drug - of_concept) / log(2)
    # zeta(2, x) is the trigamma function, and far quicker than `polygamma`.
    margin = _Z * sqrt((zeta(2, parts) - zeta(2, wholes)).sum()) / log(2)
    return Estimate(value, value - margin, value + margin)


def _ratio(value: float, log_variance: float) -> Estimate:
    factor = exp(_Z * sqrt(log_variance))
    return Estimate(value, value / factor, value * factor)
