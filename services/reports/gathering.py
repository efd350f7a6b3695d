"""Putting a report together from the database."""

from collections import Counter, defaultdict
from datetime import UTC, date, datetime
from importlib.metadata import version
from typing import get_args

from msgspec.structs import asdict
from sqlalchemy import ColumnElement, Connection, func, select

from ...config import UserError
from ...models.records import CRITERIA, TAGS
from ...streams.events import Gap
from ..cases.listing import CaseFilter, CaseSummary, list_cases
from ..listings.filters import Filter
from ..signals.alerts import read_alerts
from ..signals.coverage import read_gaps
from ..store import Store
from ..store.tables import alerts, model_sets, post_drugs, posts, sign_offs
from ..vocabulary import Names, meddra_version
from ..vocabulary.labels.catalogue import list_labels
from ..vocabulary.labels.status import LabelStatus
from ..vocabulary.organ_classes import class_order
from .counting import Found, Period, grouped
from .record import AlertLine, LabelUsed, Method, Posts, Report, SignOffLine, SourceLine, TermLine
from .trends import make_trend


def make_report(
    store: Store,
    names: Names,
    drug: str,
    *,
    since: date | None = None,
    until: date | None = None,
    brand: str | None = None,
    source: str | None = None,
    dataset: str | None = None,
) -> Report:
    """The arguments mean what they do in `Filter`. Raises UserError for an unknown drug or brand.

    The alerts are those of the detection job's last run.
    """
    where = Filter(drug=drug, since=since, until=until, brand=brand, source=source, dataset=dataset)
    if not where.drug:
        raise UserError("a report needs a drug")
    where = where.resolved(names)
    with store.read() as connection:
        period, volumes = Period(connection, where), _Volumes(connection, where)
        order = class_order(connection)
        reactions = _reactions(period, order)
        classes = period.tallies(lambda row: row.coding.organ_class if row.concept_id else None)
        labels = period.tallies(lambda row: row.label)
        cases, earlier_too = _cases(connection, where, since), _cases(connection, where, None)
        return Report(
            **where.model_dump(include={"drug", "brand", "source", "dataset", "since", "until"}),
            made_at=datetime.now(UTC).replace(microsecond=0),
            screened=sum(source.screened.interval for source in volumes.sources),
            undated=volumes.undated,
            sources=volumes.sources,
            gaps=_gaps(connection, where),
            sign_offs=_sign_offs(connection, where),
            total=period.tallies(lambda _: None)[None],
            by_label={status: labels[status] for status in get_args(LabelStatus)},
            organ_classes={name: classes[name] for name in order if name in classes},
            reactions=reactions,
            uncoded=classes[None],
            serious=period.flagged(serious=True),
            possibly_serious=period.flagged(possibly_serious=True),
            criteria={name: period.flagged(criterion=name) for name in CRITERIA},
            situations={tag: period.flagged(situation=tag) for tag in TAGS},
            cases=cases,
            case_counts=Posts(_standing(cases), _standing(earlier_too)),
            alerts=_alerts(connection, where, period),
            trend=make_trend(period.interval, volumes.by_day, since, until),
            method=_method(connection, where),
        )


class _Volumes:
    """The posts about the drug. Those of muted authors were screened too."""

    def __init__(self, connection: Connection, where: Filter) -> None:
        stream = post_drugs.c.source, post_drugs.c.dataset, post_drugs.c.day
        query = select(*stream, func.count()).where(*_about(where)).group_by(*stream)
        streams: dict[tuple[str, str], dict[date | None, int]] = defaultdict(dict)
        for source, dataset, day, number in connection.execute(query):
            streams[source, dataset][day] = number
        self.undated = sum(days.get(None, 0) for days in streams.values())
        self.by_day: Counter[date] = Counter()
        self.sources = []
        for (source, dataset), days in sorted(streams.items()):
            inside = {day: number for day, number in days.items() if _within(day, where.since, where.until)}
            so_far = sum(number for day, number in days.items() if _within(day, None, where.until))
            dated = {day: number for day, number in inside.items() if day}
            self.by_day.update(dated)
            if so_far:
                self.sources.append(
                    SourceLine(
                        source=source or None,
                        dataset=dataset or None,
                        screened=Posts(sum(inside.values()), so_far),
                        first_day=min(dated, default=None),
                        last_day=max(dated, default=None),
                    )
                )


def _within(day: date | None, since: date | None, until: date | None) -> bool:
    return (since or date.min) <= day <= (until or date.max) if day else not (since or until)


def _about(where: Filter) -> list[ColumnElement[bool]]:
    about = post_drugs.c
    wanted = [
        (about.drug, where.drug),
        (func.lower(about.brand), where.brand),
        (about.source, where.source),
        (about.dataset, where.dataset),
    ]
    return [column == value for column, value in wanted if value]


def _reactions(period: Period, order: list[str]) -> list[TermLine]:
    """By organ class, and then the commonest first."""

    def term(row: Found) -> tuple[str | None, str | None]:
        return row.concept_id, row.coding.pt_code

    ever = grouped(period.cumulative, term)
    tallies, recent = period.tallies(term), grouped(period.interval, term)
    reactions = []
    for key, rows in ever.items():
        row = rows[-1]
        if row.concept_id:
            # From its own posts, or another brand's label would cover a reaction that none of them has on it.
            label = min((r.label for r in recent.get(key, rows)), key=get_args(LabelStatus).index)
            lacking = {r.brand for r in recent.get(key, ()) if r.brand and r.label == "unlabelled" != label}
            reactions.append(
                TermLine(
                    **asdict(tallies[key]),
                    concept_id=row.concept_id,
                    concept=row.concept or row.concept_id,
                    organ_class=row.coding.organ_class,
                    pt=row.coding.pt,
                    pt_code=row.coding.pt_code,
                    label=label,
                    unlabelled_for=sorted(lacking),
                )
            )
    return sorted(
        reactions,
        key=lambda r: (order.index(r.organ_class), -r.interval.total, -r.cumulative.total, r.concept),
    )


def _cases(connection: Connection, where: Filter, since: date | None) -> list[CaseSummary]:
    found = list_cases(connection, CaseFilter(drug=where.drug, since=since, until=where.until), limit=None)
    ours = [case for case in found.items if where.dataset in (None, case.dataset)]
    return sorted(ours, key=lambda case: (case.day_zero, case.id))


def _standing(cases: list[CaseSummary]) -> int:
    return sum(case.state not in ("merged", "nullified") for case in cases)


def _alerts(connection: Connection, where: Filter, period: Period) -> list[AlertLine]:
    # A serious alert runs for as long as reports come, so it may span an interval in which none did.
    serious = {row.concept_id for row in period.interval if row.serious} | {None}
    lines = []
    for alert in reversed(read_alerts(connection, alerts.c.drug == where.drug)):
        first, last, reviewed_on = (
            at and at.date() for at in (alert.started_at, alert.last_at, alert.reviewed_at)
        )
        withdrawn = alert.state == "withdrawn"
        if (
            where.dataset in (None, alert.dataset)
            and (where.source is None or where.source in alert.sources)
            and _within(last, where.since, None)
            and _within(first, None, where.until)
            and (alert.kind != "serious" or alert.concept_id in serious or withdrawn)
            and not (withdrawn and alert.review == "open")
        ):
            lines.append(
                AlertLine(
                    id=alert.id,
                    kind=alert.kind,
                    concept=alert.concept,
                    first_day=first,
                    last_day=last,
                    observed=alert.observed,
                    expected=alert.expected,
                    review=alert.review,
                    withdrawn=withdrawn,
                    reviewer=alert.reviewer,
                    reviewed_on=reviewed_on,
                    reason=alert.reason,
                )
            )
    return sorted(lines, key=lambda line: line.kind == "serious")


def _gaps(connection: Connection, where: Filter) -> list[Gap]:
    found = read_gaps(connection, where.dataset or "", where.since or date.min, where.until or date.max)
    return [gap for gap in found if where.source in (None, gap.source)]


def _sign_offs(connection: Connection, where: Filter) -> list[SignOffLine]:
    signed = sign_offs.c
    query = select(*signed["since", "until", "reviewer", "signed_at"]).order_by(signed.since, signed.id)
    overlapping = signed.until >= (where.since or date.min), signed.since <= (where.until or date.max)
    return [SignOffLine(*row) for row in connection.execute(query.where(*overlapping))]


def _method(connection: Connection, where: Filter) -> Method:
    day = post_drugs.c.day
    dated = (
        [day.between(where.since or date.min, where.until or date.max)] if where.since or where.until else []
    )
    used = select(posts.c.model_set).join(post_drugs, post_drugs.c.post_key == posts.c.key)
    query = select(model_sets.c.versions).where(model_sets.c.id.in_(used.where(*_about(where), *dated)))
    models: dict[str, dict[str, None]] = defaultdict(dict)
    for versions in connection.scalars(query.order_by(model_sets.c.first_used_at)):
        for name, digest in versions.items():
            models[name][digest] = None
    return Method(
        sidestream=version("sidestream"),
        models={name: list(models[name]) for name in sorted(models)},
        meddra=meddra_version(connection),
        labels=[
            LabelUsed(label.product or label.drug, label.region, label.dated, label.source)
            for label in list_labels(connection, where.drug)
            if label.current and (not where.brand or label.brand in ("", where.brand))
        ],
    )
