"""A reviewer's corrections of what a label was read to list."""

from datetime import UTC, datetime

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import select

from ....config import UserError
from ...review import audit
from ...review.changes import Name, Note
from ...store import Store
from ...store.engines import upsert
from ...store.tables import label_corrections, label_drugs
from ..names import Names
from .catalogue import Listed, read_entries, read_label
from .sources import apply_corrections


class EffectChange(BaseModel):
    """Adds an effect to a label, strikes one out, or puts it back."""

    model_config = ConfigDict(extra="forbid")

    concept: Name = Field(description="A concept's name or id.")
    listed: bool = Field(default=True, description="False strikes it out.")
    quote: Note = Field(default="", description="The label's words for it.")
    note: Note = Field(default="", description="For the audit trail.")


def correct_label(store: Store, names: Names, label_id: str, change: EffectChange, reviewer: str) -> Listed:
    """It applies at once, and outlasts importing the same label again. Saying it twice changes nothing."""
    concept_id = names.concepts.answered(names.concept_id(change.concept))
    concept = names.concept_name(concept_id)
    with store.write() as connection:
        row = connection.execute(
            select(label_drugs).where(label_drugs.c.id == label_id).with_for_update()
        ).first()
        label = read_label(connection, label_id)

        def entry() -> Listed | None:
            return next(
                (one for one in read_entries(connection, label) if one.concept_id == concept_id), None
            )

        before = entry()
        if before is None and not change.listed:
            raise UserError(f"this label does not list {concept}, so it cannot be struck out")
        was_listed = before is not None and not before.struck_out
        if before and was_listed == change.listed and change.quote in ("", before.quote):
            return before
        earlier_quote = before.correction.quote if before and before.correction else ""
        values = {
            "concept": concept,
            "listed": change.listed,
            "quote": change.quote or earlier_quote,
            "reviewer": reviewer,
            "decided_at": datetime.now(UTC),
        }
        upsert(
            connection,
            label_corrections,
            [{"label_id": label_id, "concept_id": concept_id, **values}],
            list(values),
        )
        if row and label.current:
            apply_corrections(connection, row)
        subject = {"concept_id": concept_id, "concept": concept, "drugs": [label.drug]}
        audit.record(
            connection,
            reviewer,
            "correct_label",
            before={**subject, "listed": was_listed},
            after={**subject, "label": label.title, "listed": change.listed, "quote": change.quote or None},
            note=change.note,
        )
        after = entry()
        assert after is not None
        return after
