"""Narrowing the findings, for lists and exports alike."""

from datetime import UTC, date, datetime, time
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, model_validator
from sqlalchemy import ColumnElement, FromClause, and_, case, exists, func, literal_column

from ...config import UserError
from ...models.records import Criterion, Tag
from ...streams.screening import repair_text
from ..store.places import during
from ..store.tables import findings, post_flags
from ..vocabulary.labels.status import LabelStatus, label_status
from ..vocabulary.names import Names
from .search import holding, words_of

Conditions = list[ColumnElement[bool]]

LONGEST_SEARCH = 200


class Filter(BaseModel):
    """Which reactions are wanted. A field that is left out, or empty, does not narrow.

    `serious`, `possibly_serious`, `criterion` and `situation` also find posts that have no reaction.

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
    criterion: Criterion | None = Field(default=None, description="Posts that are serious for this reason.")
    possibly_serious: bool = Field(default=False, description="Posts that a person should look at.")
    situation: Tag | None = Field(default=None, description="Posts that tell of this special situation.")
    label: LabelStatus | None = Field(
        default=None, description="`related` is a near term on the label, and `unknown` no label data."
    )
    group: str | None = Field(default=None, description="A group of concepts, or an SMQ.")
    q: str | None = Field(
        default=None, max_length=LONGEST_SEARCH, description="Words that the post must hold."
    )

    _members: list[str] = PrivateAttr(default=[])

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        tidy = {name: repair_text(v).strip() if isinstance(v, str) else v for name, v in given.items()}
        return {name: value for name, value in tidy.items() if value != ""}

    @property
    def counted(self) -> bool:
        return self.review not in ("rejected", "muted")

    @property
    def kinds(self) -> list[str]:
        """The flags that a post must have, the rarest first."""
        switches = {
            "possibly_serious": self.possibly_serious,
            "serious": self.serious,
            "muted": self.review == "muted",
        }
        return [
            *filter(None, [self.criterion, self.situation]),
            *(kind for kind, on in switches.items() if on),
        ]

    @property
    def by_post(self) -> bool:
        """All that it asks can hold for a post without a reaction, so flags lead and findings follow."""
        of_reactions = (
            self.concept or self.group or self.label or self.unlabelled or self.review == "rejected"
        )
        return bool(self.kinds) and not of_reactions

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
        resolved = self.model_copy(update={"drug": drug, "brand": brand, "concept": concept})
        resolved._members = names.group(self.group) if self.group else []
        return resolved

    def indexed(self, table: FromClause) -> Conditions:
        """The conditions on `findings` that its indexes answer."""
        found = table.c
        conditions = [found.serious == True] if self.serious else []  # noqa: E712
        few = self.review not in (None, "open", "unreviewed")  # people's decisions, which have an index
        if few:
            conditions += [found.review == self.review, found.review != literal_column("'unreviewed'")]
        if self.drug:
            conditions.append((unindexed(found.drug) if few else found.drug) == self.drug)
        if self.concept:
            conditions.append(found.concept_id == self.concept)
        return conditions + self._period(table)

    def conditions(self, table: FromClause) -> Conditions:
        """Every condition on `findings` but `counted`."""
        conditions = self.indexed(table) + self._of_the_post(table)
        if self.review in ("open", "unreviewed"):
            conditions += self._of_review(table)
        if self.group:
            conditions.append(table.c.concept_id.in_(self._members))
        for status in filter(None, [self.label, "unlabelled" * self.unlabelled]):
            conditions.append(has_label(table, status))
        for kind in self.kinds:
            if kind not in ("serious", "muted"):  # a finding says those itself
                flag = post_flags.alias()
                has_flag = exists().where(flag.c.kind == kind, *self._together(flag, table))
                conditions.append(has_flag.correlate_except(flag))
        return conditions + holding(table, words_of(self.q))

    def flags_indexed(self, table: FromClause) -> Conditions:
        """The conditions on `post_flags` that its indexes answer."""
        kind = [table.c.kind == kind for kind in self.kinds[:1]]
        return kind + ([table.c.drug == self.drug] if self.drug else []) + self._period(table)

    def flag_conditions(self, table: FromClause) -> Conditions:
        """Every condition on `post_flags` but `counted`. The first of `kinds` chooses the rows."""
        conditions = self.flags_indexed(table) + self._of_the_post(table)
        for kind in self.kinds[1:]:
            flag = post_flags.alias()
            same = (flag.c.post_key == table.c.post_key) & (flag.c.drug == table.c.drug)
            conditions.append(exists().where(same, flag.c.kind == kind).correlate_except(flag))
        if self.review not in (None, "muted"):  # that of its reactions, or its own if it has none
            found = findings.alias()
            by_reaction = self.has_finding(table, found, *self._of_review(found))
            conditions.append(by_reaction | (self._of_review(table)[0] & ~self.has_finding(table, found)))
        return conditions + holding(table, words_of(self.q))

    def has_finding(
        self, flags: FromClause, found: FromClause, *also: ColumnElement[bool]
    ) -> ColumnElement[bool]:
        """Whether a flag has a reaction to show for it, in `found`, which is an alias of `findings`."""
        # As one CASE, so that the planner goes by the post and not by an index of millions.
        fits = and_(found.c.counted == self.counted, *([found.c.serious] if self.serious else []), *also)
        only = case((fits, True), else_=False)
        return exists().where(*self._together(flags, found), only).correlate_except(found)

    def _together(self, flags: FromClause, found: FromClause) -> Conditions:
        drug = unindexed(found.c.drug)
        same_drug = unindexed(flags.c.drug) == drug
        return [flags.c.post_key == found.c.post_key, same_drug if self.drug else same_drug | (drug == "")]

    def _period(self, table: FromClause) -> Conditions:
        start = datetime.combine(self.since, time.min, UTC) if self.since else None
        return during(table, start, datetime.combine(self.until, time.max, UTC) if self.until else None)

    def _of_review(self, table: FromClause) -> Conditions:
        return [is_open(table) if self.review == "open" else table.c.review == self.review]

    def _of_the_post(self, table: FromClause) -> Conditions:
        conditions = [func.lower(table.c.brand) == self.brand] if self.brand else []
        for name in ("source", "dataset"):
            if (wanted := getattr(self, name)) is not None:
                conditions.append(table.c[name] == wanted)
        return conditions


def unindexed(column: ColumnElement[str]) -> ColumnElement[str]:
    """The same value, in a form that keeps the planner off the column's indexes."""
    return column.concat("")


def is_open(table: FromClause) -> ColumnElement[bool]:
    # Nearly every row is open. Saying it in the negative keeps the planner on an index that is in order.
    return table.c.review.not_in(["confirmed", "rejected", "muted"])


def has_label(table: FromClause, status: str) -> ColumnElement[bool]:
    # PostgreSQL takes a bare equality to be rare, and would sort every row rather than stop at a page.
    return case((label_status(*table.c["drug", "concept_id", "brand"]) == status, True), else_=False)


def is_unlabelled(table: FromClause) -> ColumnElement[bool]:
    return has_label(table, "unlabelled")
