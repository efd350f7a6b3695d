"""The line listing: a row for each reported reaction and suspect drug."""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from sqlalchemy import Connection, Select, and_

from ..listings.filters import Filter
from ..store.engines import chunks
from ..store.reports import line_listing, stream
from ..store.tables import case_details, decisions, findings

Row = dict[str, Any]


def _query(where: Filter) -> Select[Any]:
    same_span = [decisions.c[name] == findings.c[name] for name in ("post_key", "start", "end")]
    return (
        line_listing(counted=where.counted)
        .outerjoin(decisions, and_(*same_span, ~decisions.c.reopened))
        .outerjoin(case_details, case_details.c.post_key == findings.c.post_key)
        .add_columns(
            *decisions.c["reviewer", "decided_at", "reason"], *case_details.c["dose", "onset", "outcome"]
        )
        .where(*where.conditions(findings))
    )


COLUMNS = [str(name) for name in _query(Filter()).selected_columns.keys()]  # noqa: SIM118


def rows(connection: Connection, where: Filter) -> Iterator[Row]:
    return stream(connection, _query(where))


def as_jsonl(records: Iterable[object]) -> Iterator[bytes]:
    return map(msgspec.json.Encoder().encode_lines, chunks(records, 200))
