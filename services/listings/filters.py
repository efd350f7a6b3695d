"""Narrowing the findings, for lists and exports alike."""

from datetime import UTC, date, datetime, time
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator
from sqlalchemy import ColumnElement, FromClause, case, func

from ...config import UserError
from ...streams.screening import repair_text
from ..vocabulary.labels.status import label_status
from ..vocabulary.names import Names

Conditions = list[ColumnElement[bool]]


class Filter(BaseModel):
    """Which reactions are wanted. A field that is left out, or empty, does not narrow.

    >>> Filter(drug="Zoloft", since="2026-03-01", review="confirmed").since
    datetime.date(2026, 3, 1)
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    drug: str | None = Field(default=None, description="A drug, under any of its names.")
    brand: str | None = Field(default=None, description="Only where this brand is named.")
    concept: str | None = Field(default=None, description="A concept's name or id.")
    since: date | None = Field(default=None, description="The first day, in UTC.")
    until: date | None = Field(default=None, description="The last day, which is included.")
    review: Literal["open", "unreviewed", "reopened", "confirmed", "rejected", "muted"] | None = Field(
        default=None, description="`open` is unreviewed or reopened. Rejected and muted must be asked for."
    )
    serious: bool = False
    unlabelled: bool = Field(default=False, description="Only what the drug's imported label does not list.")
    source: str | None = None
    dataset: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        tidy = {name: repair_text(v).strip() if isinstance(v, str) else v for name, v in given.items()}
        return {name: value for name, value in tidy.items() if value != ""}

    @property
    def counted(self) -> bool:
        return self.review not in ("rejected", "muted")

    def resolved(self, names: Names) -> Self:
        """With the generic name and concept id that the tables use. Raises UserError for an unknown one."""
        if self.since and self.until and self.since > self.until:
            raise UserError(
                f"the period starts on {self.since}, after its end on {self.until}; swap the two days"
            )
        drug, brand = self.drug and names.generic(self.drug), None
        if self.brand:
            generic, brand = names.brand(self.brand)
            drug = drug or generic
        concept = self.concept and names.concept_id(self.concept)
        return self.model_copy(update={"drug": drug, "brand": brand, "concept": concept})

    def indexed(self, table: FromClause) -> Conditions:
        """The conditions on `findings` that its indexes answer."""
        found = table.c
        conditions = [found.serious == True] if self.serious else []  # noqa: E712
        few = self.review not in (None, "open", "unreviewed")  # people's decisions, which have an index
        if few:
            conditions.append(found.review == self.review)
        if self.drug:
            conditions.append((unindexed(found.drug) if few else found.drug) == self.drug)
        if self.concept:
            conditions.append(found.concept_id == self.concept)
        if self.since:
            conditions.append(found.created_at >= datetime.combine(self.since, time.min, UTC))
        if self.until:
            conditions.append(found.created_at <= datetime.combine(self.until, time.max, UTC))
        return conditions

    def conditions(self, table: FromClause) -> Conditions:
        """Every condition but `counted`."""
        found = table.c
        conditions = self.indexed(table)
        if self.review == "open":
            conditions.append(is_open(table))
        elif self.review == "unreviewed":
            conditions.append(found.review == self.review)
        if self.brand:
            conditions.append(func.lower(found.brand) == self.brand)
        if self.unlabelled:
            conditions.append(is_unlabelled(table))
        for name in ("source", "dataset"):
            if (wanted := getattr(self, name)) is not None:
                conditions.append(found[name] == wanted)
        return conditions


def unindexed(column: ColumnElement[str]) -> ColumnElement[str]:
    """The same value, in a form that keeps the planner off the column's indexes."""
    return column.concat("")


def is_open(table: FromClause) -> ColumnElement[bool]:
    # Nearly every row is open. Saying it in the negative keeps the planner on an index that is in order.
    return table.c.review.not_in(["confirmed", "rejected", "muted"])


def is_unlabelled(table: FromClause) -> ColumnElement[bool]:
    # PostgreSQL takes a bare equality to be rare, and would sort every row rather than stop at a page.
    return case((label_status(table.c.drug, table.c.concept_id) == "unlabelled", True), else_=False)
