"""Lists of cases. They hold no word of a post."""

from datetime import date
from typing import Any, Literal, Self

import msgspec
from msgspec import Struct
from pydantic import Field, model_validator
from sqlalchemy import ColumnElement, Connection, Text, cast, select, tuple_

from ...config import UserError
from ...streams.screening import repair_text
from ..review.changes import Name
from ..store.tables import cases
from ..vocabulary.names import Names
from .changes import Request
from .record import OPEN, State, today


class CaseFilter(Request):
    """Which cases are wanted. A field that is left out, or empty, does not narrow."""

    state: State | Literal["open", "ready"] | None = Field(
        default=None, description="`open` is draft or complete. `ready` waits to be handed on."
    )
    overdue: bool = False
    serious: bool = False
    owner: Name | None = None
    drug: Name | None = Field(default=None, description="A suspect drug.")
    since: date | None = Field(default=None, description="The first day 0.")
    until: date | None = Field(default=None, description="The last day 0.")

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in given.items() if value != ""}

    def resolved(self, names: Names) -> Self:
        """With the generic name. A case outlives its posts, so an unknown name may still fit."""
        generic = self.drug and (names.drugs.resolve(self.drug) or self.drug.lower())
        return self.model_copy(update={"drug": generic})


class CaseSummary(Struct, kw_only=True):
    id: str
    state: State
    day_zero: date
    due: date
    overdue: bool
    serious: bool
    drugs: list[str]
    """The suspects' generic names."""
    reactions: list[str]
    owner: str | None
    valid: bool
    ready: bool
    """It waits to be handed on."""
    version: int
    dataset: str


class CasePage(Struct):
    items: list[CaseSummary]
    next: str | None
    """The `cursor` of the next page."""


def list_cases(
    connection: Connection, where: CaseFilter, *, cursor: str | None = None, limit: int | None = 50
) -> CasePage:
    """The soonest due first. `where.drug` is a generic name."""
    conditions = _conditions(where)
    if cursor:
        due, _, case_id = repair_text(cursor).partition("_")
        try:
            conditions.append(tuple_(cases.c.due, cases.c.id) > (date.fromisoformat(due), case_id))
        except ValueError:
            raise UserError("the cursor is not one that a page gave; start again without it") from None
    found = read_summaries(connection, *conditions, limit=limit and limit + 1)
    if limit and len(found) > limit:
        return CasePage(found[:limit], f"{found[limit - 1].due}_{found[limit - 1].id}")
    return CasePage(found, None)


def open_cases(connection: Connection, due_by: date | None = None) -> list[CaseSummary]:
    """The cases whose clock is running, the soonest due first."""
    return read_summaries(connection, cases.c.state.in_(OPEN), cases.c.due <= (due_by or date.max))


def read_summaries(
    connection: Connection, *conditions: ColumnElement[bool], limit: int | None = None
) -> list[CaseSummary]:
    columns = [column for column in cases.c if column.name != "contents"]
    query = select(*columns).where(*conditions).order_by(cases.c.due, cases.c.id).limit(limit)
    return [
        CaseSummary(**row, overdue=is_overdue(row["state"], row["due"]))
        for row in connection.execute(query).mappings()
    ]


def is_overdue(state: State, due: date) -> bool:
    return state in OPEN and due < today()


def _conditions(where: CaseFilter) -> list[ColumnElement[bool]]:
    case = cases.c
    conditions: list[ColumnElement[bool]] = []
    if where.state == "ready":
        conditions.append(case.ready)
    elif where.state:
        conditions.append(case.state.in_(OPEN if where.state == "open" else [where.state]))
    if where.overdue:
        conditions += [case.state.in_(OPEN), case.due < today()]
    if where.serious:
        conditions.append(case.serious)
    if where.owner:
        conditions.append(case.owner == where.owner)
    if where.drug:
        quoted = msgspec.json.encode(where.drug).decode()
        conditions.append(cast(case.drugs, Text).contains(quoted, autoescape=True))
    return [*conditions, case.day_zero.between(where.since or date.min, where.until or date.max)]
