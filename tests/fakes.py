"""Stand-ins for the models, and short ways to fill and read a database."""

import os
import re
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace
from sqlalchemy import select

from sidestream.models import Candidate, Post, Reaction
from sidestream.models.records import Detail, Evidence
from sidestream.services.listings.posts import read_post
from sidestream.services.running import EmbeddedRun
from sidestream.services.store import tables

CONCEPTS = {
    "headache": ("C0018681", "Headache"),
    "dizzy": ("C0012833", "Dizziness"),
    "nausea": ("C0027497", "Nausea"),
    "seizure": ("C0036572", "Convulsion"),
    "weird": (None, None),
}
# Words for what holds for a whole post, with or without a reaction. "seizure" is medically important.
CRITERIA = {
    "died": "death",
    "nearly fatal": "life_threatening",
    "hospital": "hospitalisation",
    "disabled": "disability",
    "birth defect": "congenital_anomaly",
    "cancer": "medically_important",
    "emergency room": "emergency",
}
SITUATIONS = {
    "withdrawal": "withdrawal",
    "did nothing": "lack_of_effect",
    "overdose": "overdose_or_misuse",
    "pregnant": "pregnancy",
    "breastfeeding": "breastfeeding",
    "wrong dose": "medication_error",
    "counterfeit": "compounded_or_counterfeit",
    "pen broke": "product_complaint",
    "interaction": "interaction",
}
POSSIBLY_SERIOUS = "scary"
# The word before a drug's name. A drug without one is a suspect, if the post reports anything.
ROLES = {"also": "concomitant", "eased by": "treatment", "once took": "past", "heard of": "mentioned"}
# A detail's value is the pattern's group.
DETAILS = {
    "dose": r"(\d+ mg)",
    "onset": r"(after \w+ days)",
    "age": r"aged (\d+)",
    "sex": r"\b(female|male)\b",
    "action": r"(stopped|reduced|continued)",
    "outcome": r"(recovered|recovering)",
    "rechallenge": r"(recurred)",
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
            roles = {m.name: _role(text[: m.start]) for m in document.drugs}
            named = sorted(name for name, role in roles.items() if role == "suspect")
            assumed = [document.assumed_drug] if document.assumed_drug else []
            document.reactions = [
                Reaction(
                    text=match[2],
                    start=match.start(2),
                    end=match.end(2),
                    status="negated" if match[1] else "reported",
                    cue="no" if match[1] else None,
                    rule="denial" if match[1] else None,
                    drugs=named or assumed,
                    attribution="named" if named else "assumed" if assumed else "none",
                    suspect_score=0.8,
                )
                for match in re.finditer(rf"(no )?({'|'.join(CONCEPTS)})", text)
            ]
            _read_whole_post(document)
            if document.evidence or any(r.status == "reported" for r in document.reactions):
                document.drugs = [replace(m, role=roles[m.name], role_score=0.8) for m in document.drugs]
                if assumed:
                    document.assumed_role = roles.get(assumed[0], "mentioned" if named else "suspect")
            document.versions.update(self.versions)
        return documents


def _role(before):
    return next((role for words, role in ROLES.items() if before.endswith(f"{words} ")), "suspect")


def _read_whole_post(document):
    text = document.post.text
    document.evidence = [
        Evidence(kind, *match.span(), 0.4 if kind == "serious" else 0.9)
        for words, kind in {**CRITERIA, **SITUATIONS, POSSIBLY_SERIOUS: "serious"}.items()
        if (match := re.search(rf"\b{words}\b", text))
    ]
    kinds = [evidence.kind for evidence in document.evidence]
    document.seriousness = [kind for kind in kinds if kind in CRITERIA.values()]
    document.tags = [kind for kind in kinds if kind in SITUATIONS.values()]
    document.possibly_serious = "serious" in kinds and not document.seriousness
    document.details = [
        Detail(kind, *match.span(), match[0], match[1], 0.9)
        for kind, pattern in DETAILS.items()
        if (match := re.search(pattern, text))
    ]


class FakeNormaliser:
    def __init__(self):
        self.versions = {"normaliser": "fake"}

    def __call__(self, documents):
        for document in documents:
            for reaction in document.reactions:
                reaction.concept_id, reaction.concept = CONCEPTS[reaction.text]
                grave = reaction.text == "seizure" or bool(document.seriousness)
                reaction.serious = grave and reaction.status == "reported"
                if reaction.concept_id:
                    reaction.confidence = 0.9
                    reaction.candidates = [Candidate(reaction.concept_id, reaction.concept, 0.9)]
            if not document.seriousness and any(reaction.serious for reaction in document.reactions):
                document.seriousness, document.possibly_serious = ["medically_important"], False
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


def stored_post(store, id="1", source="bluesky"):
    with store.read() as connection:
        return read_post(connection, store.keys.platform_post(source, str(id)))


def rows(store, table, *columns):
    """A table's rows in key order: as dicts without `stored_at`, or as tuples of the named columns."""
    with store.read() as connection:
        found = connection.execute(select(table).order_by(*table.primary_key)).mappings().all()
    if columns:
        return [tuple(row[name] for name in columns) for row in found]
    return [{name: value for name, value in row.items() if name != "stored_at"} for row in found]


def snapshot(store):
    """The rows that the same input must always give."""
    written = (tables.posts, tables.post_drugs, tables.findings, tables.post_flags)
    return {table.name: rows(store, table) for table in written}
