"""Stand-ins for the models, and short ways to fill and read a database."""

import os
import re
from datetime import UTC, datetime, timedelta

from sqlalchemy import select

from sidestream.models import Candidate, Post, Reaction
from sidestream.services.running import EmbeddedRun
from sidestream.services.store import tables

CONCEPTS = {
    "headache": ("C0018681", "Headache"),
    "dizzy": ("C0012833", "Dizziness"),
    "nausea": ("C0027497", "Nausea"),
    "seizure": ("C0036572", "Convulsion"),
    "weird": (None, None),
}
NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)


class FakeSpans:
    """Finds the words in CONCEPTS, negated after "no". It fails on POISON, and its process dies on FATAL."""

    def __init__(self):
        self.versions = {"spans": "fake"}

    def __call__(self, documents):
        for document in documents:
            text = document.post.text
            if "POISON" in text:
                raise ValueError(text)
            if "FATAL" in text:
                os._exit(1)
            named = sorted({mention.name for mention in document.drugs})
            assumed = [document.assumed_drug] if document.assumed_drug else []
            document.reactions = [
                Reaction(
                    text=match[2],
                    start=match.start(2),
                    end=match.end(2),
                    status="negated" if match[1] else "reported",
                    drugs=named or assumed,
                    attribution="named" if named else "assumed" if assumed else "none",
                )
                for match in re.finditer(rf"(no )?({'|'.join(CONCEPTS)})", text)
            ]
            document.versions.update(self.versions)
        return documents


class FakeNormaliser:
    def __init__(self):
        self.versions = {"normaliser": "fake"}

    def __call__(self, documents):
        for document in documents:
            for reaction in document.reactions:
                reaction.concept_id, reaction.concept = CONCEPTS[reaction.text]
                reaction.serious = reaction.text == "seizure"
                if reaction.concept_id:
                    reaction.confidence = 0.9
                    reaction.candidates = [Candidate(reaction.concept_id, reaction.concept, 0.9)]
            document.versions.update(self.versions)
        return documents


def fake_stages(*_):
    return {"spans": FakeSpans(), "normaliser": FakeNormaliser()}


def post(id="1", text="Zoloft gave me a headache", **fields):
    return Post(id=str(id), text=text, **{"source": "bluesky", "author": "ada", "created_at": NOON, **fields})


def edit(minutes, text, id="1", **fields):
    return post(id, text, revised_at=NOON + timedelta(minutes=minutes), **fields)


def ingest(store, *events, dataset="", stages=fake_stages):
    """Run events through real intake and the fake stages into the store, and return the totals."""
    return EmbeddedRun(store, "test", dataset, stages=stages)(events)


def rows(store, table, *columns):
    """A table's rows in key order: as dicts without `stored_at`, or as tuples of the named columns."""
    with store.read() as connection:
        found = connection.execute(select(table).order_by(*table.primary_key)).mappings().all()
    if columns:
        return [tuple(row[name] for name in columns) for row in found]
    return [{name: value for name, value in row.items() if name != "stored_at"} for row in found]


def snapshot(store):
    """The rows that the same input must always give."""
    return {table.name: rows(store, table) for table in (tables.posts, tables.post_drugs, tables.findings)}
