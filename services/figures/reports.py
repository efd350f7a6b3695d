"""The figures behind the overview, a drug's page and a reaction's. They hold counts, and never a post."""

from datetime import UTC, date, datetime, timedelta
from functools import partial
from typing import Any, Generic, TypeVar

from msgspec import Struct
from sqlalchemy import Connection, Select, select

from ...config import UserError
from ..errors import NotFound
from ..signals import trends
from ..signals.alerts import IS_OPEN, Alert, Kind, count_open, read_alerts
from ..signals.coverage import read_gaps, warm_up
from ..signals.disproportionality import Disproportionality, read_disproportionality
from ..signals.series import ALL_DRUGS
from ..store.tables import alerts, changed_days, drug_totals, sources
from ..vocabulary.groups import stored_groups
from ..vocabulary.labels.status import GROUP_PREFIX, LabelStatus, read_label_sources, read_labels
from ..vocabulary.names import Names
from . import totals
from .kept import Kept

T = TypeVar("T")

SILENCE = timedelta(minutes=10)
_SHOWN = 8


class Page(Struct, Generic[T]):
    items: list[T]
    next: int | None
    """The `offset` of the next page."""
    cursor: str | None = None
    """Of the next page, in a list that can shrink while it is read. An offset would then skip some."""

    @classmethod
    def of(cls, items: list[T], offset: int, limit: int) -> "Page[T]":
        """From up to `limit` + 1 items: the extra one says that there is a next page."""
        return cls(items[:limit], offset + limit if len(items) > limit else None)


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


class Source(Struct):
    source: str
    last_event_at: datetime
    alive: bool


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
    sources: list[Source]
    warm_up: list[dict[str, Any]]
    """The sources that cannot raise a spike yet, with `days_left`."""
    labels: list[dict[str, Any]]
    """The imported label data."""
    recounting: bool
    """Some changes are not in these counts yet."""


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


class PairReport(Struct, kw_only=True):
    total: PairTotal
    trend: trends.Trend
    label_source: str | None
    label_date: date | None
    members: dict[str, str]
    """The concepts of a group, by id."""
    alerts: list[Alert]


def read_overview(connection: Connection) -> Overview:
    now = datetime.now(UTC)
    live = connection.execute(
        select(sources.c.source, sources.c.last_event_at).order_by(sources.c.source)
    ).all()
    return Overview(
        posts=_drug_total(connection, ALL_DRUGS, None).posts,
        latest_day=trends.latest_day(connection),
        volume=_volume(connection, None, None, 60),
        open_alerts=count_open(connection),
        spikes=read_alerts(connection, IS_OPEN, alerts.c.kind == "spike", limit=_SHOWN),
        serious=read_alerts(connection, IS_OPEN, alerts.c.kind == "serious", limit=_SHOWN),
        drugs=list_drugs(connection, limit=_SHOWN).items,
        reactions=list_reactions(connection, limit=_SHOWN).items,
        sources=[Source(name, at, now - at < SILENCE) for name, at in live],
        warm_up=[waiting._asdict() for waiting in warm_up(connection)],
        labels=read_label_sources(connection),
        recounting=connection.scalar(select(changed_days.c.mark).limit(1)) is not None,
    )


def list_drugs(
    connection: Connection, dataset: str | None = None, offset: int = 0, limit: int = 50
) -> Page[DrugTotal]:
    rows = connection.execute(totals.top_drugs(dataset).offset(offset).limit(limit + 1))
    return Page.of([DrugTotal(row.drug, row.posts, row.people) for row in rows], offset, limit)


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
    return Page.of(_measured(connection, query.offset(offset).limit(limit + 1), dataset), offset, limit)


def list_suspects(
    connection: Connection, concept_id: str, dataset: str | None, limit: int
) -> list[PairTotal]:
    """The drugs that a reaction, or a group of them, is most reported with."""
    total = totals.series(dataset)
    query = totals.ranked(total).where(total.c.concept_id == concept_id, total.c.drug != ALL_DRUGS)
    return _measured(connection, query.limit(limit), dataset)


def list_datasets(connection: Connection) -> list[str]:
    names = select(drug_totals.c.dataset).where(drug_totals.c.drug == ALL_DRUGS)
    return sorted(connection.scalars(names))


def read_drug(
    connection: Connection, drug: str, dataset: str | None = None, days: int = 90, offset: int = 0
) -> DrugReport:
    total = _drug_total(connection, drug, dataset)
    reactions = list_reactions(connection, drug, dataset, offset, 15)
    open_alerts = _alerts(connection, dataset, IS_OPEN, alerts.c.drug == drug)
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
    """`concept` is a name, an id, or a group's id. No `drug` means all drugs."""
    members = stored_groups(connection).get(concept, [])
    if concept.startswith(GROUP_PREFIX) and not members:
        raise NotFound("there is no such group of concepts")
    concept_id = concept if members else names.concept_id(concept)
    label = read_labels(connection, [(drug, concept_id)])[drug, concept_id]
    total = totals.series(dataset).c
    sums = select(total.posts, total.people, total.serious)
    sums = sums.where(total.drug == (drug or ALL_DRUGS), total.concept_id == concept_id)
    posts, people, serious = connection.execute(sums).first() or (0, 0, 0)
    known = names.concepts.names
    read_trend = partial(trends.read_trend, connection, drug, concept_id, dataset=dataset, days=days)
    return PairReport(
        total=PairTotal(
            drug=drug,
            concept_id=concept_id,
            concept=known.get(concept_id, concept_id.removeprefix(GROUP_PREFIX)),
            posts=posts,
            people=people,
            serious=serious,
            label=label.status,
            measures=read_measures(connection, drug, concept_id, dataset),
        ),
        trend=kept.get(("trend", concept_id, dataset, days), read_trend)
        if kept and not drug
        else read_trend(),
        label_source=label.source,
        label_date=label.dated,
        members={member: known.get(member, member) for member in members},
        alerts=_alerts(
            connection, dataset, alerts.c.drug == (drug or ALL_DRUGS), alerts.c.concept_id == concept_id
        ),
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


def _alerts(connection: Connection, dataset: str | None, *conditions: Any) -> list[Alert]:
    within = [] if dataset is None else [alerts.c.dataset == dataset]
    return read_alerts(connection, *conditions, *within, limit=_SHOWN)
