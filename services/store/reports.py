"""What the command line reads: the commonest pairs and the state of the pipeline."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, Executable, Table, func, select

from . import migrations
from .tables import dead_letters, findings, gaps, model_sets, pair_totals, posts, runs, sources

_ROWS_A_FETCH = 1000
_RECENT_RUNS = 5


def stream(connection: Connection, query: Executable) -> Iterator[dict[str, Any]]:
    """Yield a query's rows without holding them all."""
    result = connection.execute(query, execution_options={"yield_per": _ROWS_A_FETCH})
    names = list(map(str, result.keys()))
    for row in result:
        yield dict(zip(names, row, strict=True))


def top_pairs(connection: Connection, dataset: str, limit: int = 10) -> list[dict[str, Any]]:
    """The drug-reaction pairs that the most posts of a dataset report, as last counted."""
    pair = pair_totals.c
    # The totals also hold all drugs together, and series such as `group:` that are no concept.
    one_pair = pair.dataset == dataset, pair.drug != "", ~pair.concept_id.contains(":")
    query = select(*pair["drug", "concept_id", "concept", "posts"]).where(*one_pair)
    query = query.order_by(pair.posts.desc(), pair.drug, pair.concept_id)
    return list(stream(connection, query.limit(limit)))


def read_status(connection: Connection) -> dict[str, Any]:
    recent = list(stream(connection, select(runs).order_by(runs.c.last_batch_at.desc()).limit(_RECENT_RUNS)))
    last_stored = (
        select(posts.c.model_set).where(~posts.c.expired).order_by(posts.c.stored_at.desc()).limit(1)
    )
    gap_count = select(func.count()).where(gaps.c.source == sources.c.source).scalar_subquery()
    live = select(sources.c.source, sources.c.last_event_at, gap_count.label("gaps")).order_by(
        sources.c.source
    )
    versions = select(model_sets.c.versions).where(model_sets.c.id == last_stored.scalar_subquery())
    return {
        "schema": migrations.current_version(connection),
        "posts": _count(connection, posts),
        "findings": connection.scalar(select(func.count()).where(findings.c.counted)),
        "dead_letters": _count(connection, dead_letters),
        "last_batch_at": recent[0]["last_batch_at"] if recent else None,
        "versions": connection.scalar(versions) or {},
        "sources": list(stream(connection, live)),
        "runs": recent,
    }


def _count(connection: Connection, table: Table) -> int:
    return connection.execute(select(func.count()).select_from(table)).scalar_one()
