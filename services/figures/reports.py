"""The figures behind the overview, a drug's page and a reaction's. They hold counts, and never a post."""

from datetime import date
from functools import partial
from typing import Any, get_args

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Select, select

from ...config import UserError
from ...models.records import Tag
from ..errors import NotFound
from ..notifications.deliveries import Failure, read_failures
from ..signals import trends
from ..signals.alerts import IS_OPEN, Alert, Kind, count_open, read_alerts
from ..signals.coverage import read_gaps, warm_up
from ..signals.disproportionality import Disproportionality, read_disproportionality
from ..signals.job import is_behind
from ..signals.loading import drugs_in
from ..signals.series import ALL_DRUGS, name_of
from ..store.engines import among
from ..store.health import SourceHealth, read_sources
from ..store.tables import alerts, drug_totals
from ..vocabulary.codings import read_codings
from ..vocabulary.groups import stored_groups
from ..vocabulary.labels.status import GROUP_PREFIX, LabelStatus, read_label_sources, read_labels
from ..vocabulary.names import Names
from . import totals
from .kept import Kept, read_basis
from .paging import Page as Page
from .paging import ranked_after

WHOLE_HISTORY = 0
"""As a number of `days`."""
MOST_DAYS = 30 * 366  # a post may claim any date

_SHOWN = 8


class DrugTotal(Struct):
    drug: str
    posts: int
    people: int


class PairTotal(Struct, kw_only=True):
    """A reaction's all-time counts with one drug, or with any if `drug` is null."""

    drug: str | None = None
    concept_id: str
    concept: str
    posts: int = 0
    people: int = 0
    serious: int = 0
    label: LabelStatus = "unknown"
    measures: Disproportionality | None = None


class Overview(Struct, kw_only=True):
    posts: int
    latest_day: date | None
    volume: list[trends.Point]
    """`observed` is the people who posted about any drug."""
    open_alerts: dict[Kind, int]
    spikes: list[Alert]
    serious: list[Alert]
    drugs: list[DrugTotal]
    reactions: list[PairTotal]
    sources: list[SourceHealth]
    warm_up: list[dict[str, Any]]
    """The sources that cannot raise a spike yet, with `days_left`."""
    labels: list[dict[str, Any]]
    """The imported label data."""
    recounting: bool
    """Some changes are not in these counts yet."""
    delivery_failures: list[Failure]


class DrugReport(Struct, kw_only=True):
    drug: str
    posts: int
    people: int
    volume: list[trends.Point]
    """`observed` is the people who posted about it."""
    reactions: Page[PairTotal]
    leading: str | None
    """The concept of its newest open spike, or else its commonest reaction."""
    trend: trends.Trend | None
    """Of that concept."""
    alerts: list[Alert]
    """The first few that are open, spikes first."""
    open_alerts: dict[Kind, int]
    situations: list[PairTotal]
    drugs: list[str]
    """The stored drugs of a class. The days take them in, and the totals do not."""


class PairReport(Struct, kw_only=True):
    total: PairTotal
    trend: trends.Trend
    label_source: str | None
    label_date: date | None
    members: dict[str, str]
    """The concepts of a group, by id."""
    alerts: list[Alert]
    """The newest few, in any state."""
    more_alerts: bool
    listed_as: str | None
    """The label's own term, where that is another one."""
    coding: dict[str, str | None] | None
    """A concept's `organ_class`, and its MedDRA terms once a release is imported."""
    drugs: list[str]
    """The stored drugs of a class. The trend takes them in, and the total does not."""


def read_overview(connection: Connection) -> Overview:
    return Overview(
        posts=_drug_total(connection, ALL_DRUGS, None).posts,
        latest_day=trends.latest_day(connection),
        volume=_volume(connection, None, None, 60),
        open_alerts=count_open(connection),
        spikes=read_alerts(connection, IS_OPEN, alerts.c.kind == "spike", limit=_SHOWN),
        serious=read_alerts(connection, IS_OPEN, alerts.c.kind == "serious", limit=_SHOWN),
        drugs=list_drugs(connection, limit=_SHOWN).items,
        reactions=list_reactions(connection, limit=_SHOWN).items,
        sources=read_sources(connection),
        warm_up=[waiting._asdict() for waiting in warm_up(connection)],
        labels=read_label_sources(connection),
        recounting=is_behind(connection),
        delivery_failures=read_failures(connection),
    )


def list_drugs(
    connection: Connection,
    dataset: str | None = None,
    offset: int = 0,
    limit: int = 50,
    *,
    cursor: str | None = None,
) -> Page[DrugTotal]:
    query, order = totals.top_drugs(dataset), ("posts", "drug")
    if cursor:
        query = query.where(ranked_after(cursor, *query.selected_columns[order]))
    rows = connection.execute(query.offset(offset).limit(limit + 1))
    return Page.of([DrugTotal(*row) for row in rows], offset, limit).ranked_by(*order)


def list_reactions(
    connection: Connection,
    drug: str | None = None,
    dataset: str | None = None,
    offset: int = 0,
    limit: int = 50,
    *,
    since: date | None = None,
    until: date | None = None,
    label: LabelStatus | None = None,
    cursor: str | None = None,
) -> Page[PairTotal]:
    """One drug's reactions, or those of all drugs together, most people first. Measures are of all time."""
    if label and not drug:
        raise UserError("a label belongs to a drug; give `drug` with `label`")
    if since and until and since > until:
        raise UserError(f"the period starts on {since}, after its end on {until}; swap the two days")
    drug = drug or ALL_DRUGS
    total = totals.during_period(drug, dataset, since, until) if since or until else totals.pairs(dataset)
    query = totals.ranked(total).where(total.c.drug == drug)
    if label:
        query = query.where(query.selected_columns.label == label)
    order = ("people", "posts", "concept_id")
    if cursor:
        query = query.where(ranked_after(cursor, *total.c[order]))
    found = _measured(connection, query.offset(offset).limit(limit + 1), dataset)
    return Page.of(found, offset, limit).ranked_by(*order)


def list_series(
    connection: Connection, prefix: str, drug: str | None = None, dataset: str | None = None
) -> list[PairTotal]:
    """The special situations or the groups that have reports, by the `prefix` of their ids."""
    total = totals.series(dataset)
    query = totals.ranked(total).where(total.c.drug == (drug or ALL_DRUGS))
    return _measured(connection, query.where(total.c.concept_id.startswith(prefix)), dataset)


def list_suspects(
    connection: Connection, concept_id: str, dataset: str | None, limit: int, within: list[str] | None = None
) -> list[PairTotal]:
    """The drugs that a reaction, a group of them or a situation is most reported with."""
    total = totals.series(dataset)
    query = totals.ranked(total).where(total.c.concept_id == concept_id, total.c.drug != ALL_DRUGS)
    if within:
        query = query.where(among(connection, total.c.drug, within))
    return _measured(connection, query.limit(limit), dataset)


def list_datasets(connection: Connection) -> list[str]:
    names = select(drug_totals.c.dataset).where(drug_totals.c.drug == ALL_DRUGS)
    return sorted(connection.scalars(names))


def read_drug(
    connection: Connection,
    drug: str,
    dataset: str | None = None,
    days: int = 90,
    offset: int = 0,
    *,
    label: LabelStatus | None = None,
    cursor: str | None = None,
) -> DrugReport:
    """`offset`, `label` and `cursor` choose among its reactions."""
    total, days = _drug_total(connection, drug, dataset), _days(connection, drug, dataset, days)
    reactions = list_reactions(connection, drug, dataset, offset, 15, label=label, cursor=cursor)
    own = _alerts_of(drug, dataset)
    open_alerts = read_alerts(connection, IS_OPEN, *own, limit=_SHOWN, spikes_first=True)
    spikes = [alert for alert in open_alerts if alert.kind == "spike"]
    leading = spikes[0] if spikes else next(iter(reactions.items), None)
    trend = None
    if leading and leading.concept_id:
        trend = trends.read_trend(connection, drug, leading.concept_id, dataset=dataset, days=days)
    return DrugReport(
        drug=drug,
        posts=total.posts,
        people=total.people,
        volume=_volume(connection, drug, dataset, days),
        reactions=reactions,
        leading=leading.concept if leading else None,
        trend=trend,
        alerts=open_alerts,
        open_alerts=count_open(connection, *own),
        situations=list_series(connection, totals.SITUATION_PREFIX, drug, dataset),
        drugs=drugs_in(connection, drug)[1:],
    )


def read_pair(
    connection: Connection,
    names: Names,
    drug: str | None,
    concept: str,
    dataset: str | None = None,
    days: int = 90,
    kept: Kept | None = None,
) -> PairReport:
    """`concept` is a name, an id, or the id of a group or a situation. No `drug` means all drugs."""
    members = stored_groups(connection).get(concept, [])
    single = is_single(concept)
    if not (single or members or concept.removeprefix(totals.SITUATION_PREFIX) in get_args(Tag)):
        raise NotFound("there is no such group of concepts, or situation")
    concept_id = names.concept_id(concept) if single else concept
    label = read_labels(connection, [(drug, concept_id)])[drug, concept_id]
    total = totals.series(dataset).c
    sums = select(total.posts, total.people, total.serious)
    sums = sums.where(total.drug == (drug or ALL_DRUGS), total.concept_id == concept_id)
    posts, people, serious = connection.execute(sums).first() or (0, 0, 0)
    days = _days(connection, drug, dataset, days)
    read_trend = partial(trends.read_trend, connection, drug, concept_id, dataset=dataset, days=days)
    if kept and not drug:
        basis = read_basis(connection, ALL_DRUGS, concept_id)
        trend = kept.get(("trend", concept_id, dataset, days), read_trend, basis)
    else:
        trend = read_trend()
    own = *_alerts_of(drug, dataset), alerts.c.concept_id == concept_id
    newest = read_alerts(connection, *own, limit=_SHOWN + 1)
    return PairReport(
        total=PairTotal(
            drug=drug,
            concept_id=concept_id,
            concept=names.concept_name(concept_id) if single else name_of(concept_id),
            posts=posts,
            people=people,
            serious=serious,
            label=label.status,
            measures=read_measures(connection, drug, concept_id, dataset),
        ),
        trend=trend,
        label_source=label.source,
        label_date=label.dated,
        members={member: names.concept_name(member) for member in members},
        alerts=newest[:_SHOWN],
        more_alerts=len(newest) > _SHOWN,
        listed_as=label.listed_as,
        coding=read_codings(connection, [concept_id]).of(concept_id)._asdict() if single else None,
        drugs=drugs_in(connection, drug or ALL_DRUGS)[1:],
    )


def read_measures(
    connection: Connection, drug: str | None, concept_id: str | None, dataset: str | None
) -> Disproportionality | None:
    """None unless there is one drug and one concept to compare with the others."""
    if not drug or not concept_id or not is_single(concept_id):
        return None
    return read_disproportionality(connection, [(drug, concept_id)], dataset)[drug, concept_id]


def is_single(concept_id: str) -> bool:
    """It is neither a group of concepts nor a special situation."""
    return not concept_id.startswith((GROUP_PREFIX, totals.SITUATION_PREFIX))


def _volume(connection: Connection, drug: str | None, dataset: str | None, days: int) -> list[trends.Point]:
    people = trends.daily_people(connection, drug, dataset=dataset, days=days)
    gaps = read_gaps(connection, dataset or "", min(people), max(people))
    spans = {(gap.started_at.date(), gap.ended_at.date()) for gap in gaps}
    return [
        trends.Point(day, count, volume=count, gap=any(first <= day <= last for first, last in spans))
        for day, count in people.items()
    ]


def _drug_total(connection: Connection, drug: str, dataset: str | None) -> DrugTotal:
    total = totals.drugs(dataset)
    return DrugTotal(*connection.execute(select(total).where(total.c.drug == drug)).first() or (drug, 0, 0))


def _measured(connection: Connection, query: Select[Any], dataset: str | None) -> list[PairTotal]:
    found = [
        PairTotal(**{**row, "drug": row["drug"] or None}) for row in connection.execute(query).mappings()
    ]
    single = [(pair.drug, pair.concept_id) for pair in found if pair.drug and is_single(pair.concept_id)]
    measures = read_disproportionality(connection, single, dataset)
    for pair in found:
        pair.measures = measures.get((pair.drug or ALL_DRUGS, pair.concept_id))
    return found


def _alerts_of(drug: str | None, dataset: str | None) -> list[ColumnElement[bool]]:
    return [alerts.c.drug == (drug or ALL_DRUGS), *([] if dataset is None else [alerts.c.dataset == dataset])]


def _days(connection: Connection, drug: str | None, dataset: str | None, days: int) -> int:
    if days != WHOLE_HISTORY:
        return days
    first, last = trends.first_day(connection, drug, dataset), trends.latest_day(connection, drug, dataset)
    return min(max((last - first).days + 1 if first and last else 0, 30), MOST_DAYS)
