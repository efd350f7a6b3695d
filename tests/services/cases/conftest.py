from datetime import UTC, datetime
from functools import cache

import pytest
from sqlalchemy import delete, insert

from sidestream.config import Settings
from sidestream.models.normaliser import Concepts
from sidestream.services.cases.casework import Casework
from sidestream.services.store import open_store, tables
from sidestream.services.vocabulary import Names
from tests.fakes import CONCEPTS, ingest, post

ADDRESSES = {"case_sender": "Acme-Pharma & Co", "case_receiver": "SAFETYDB", "case_country": "gb"}
# Invented codes
TERMS = {
    "Headache": 1,
    "Dizziness": 2,
    "Nausea": 3,
    "Convulsion": 4,
    "Hospitalisation": 5,
    "Exposure during pregnancy": 6,
}


@cache
def _concepts():
    return Concepts.load(Settings())


class Desk(Casework):
    """A reviewer's store, with short ways to fill it."""

    def __init__(self, store):
        super().__init__(store, Names(store))
        self.store, self.names = store, self._names
        self.names.concepts = _concepts()

    def receive(self, *texts, **fields):
        """Posts with the ids 1, 2... and an author each."""
        ingest(
            self.store,
            *(post(n, text, **{"author": f"writer {n}", **fields}) for n, text in enumerate(texts, 1)),
        )

    def case(self, text, id="1", **fields):
        ingest(self.store, post(id, text, **fields))
        return self.open(str(id), reviewer="kim")

    def finished(self, text="Zoloft gave me a headache, aged 34", id="1", **fields):
        return self.complete(self.case(text, id, **fields), reviewer="kim")

    def waiting(self, **filters):
        return [item.post.post_id for item in self.inbox(**filters)]

    def load_meddra(self, version="28.0"):
        codes = {name: str(90_000_000 + number) for name, number in TERMS.items()}
        rows = {
            tables.meddra_releases: [
                {"version": version, "language": "English", "imported_at": datetime.now(UTC)}
            ],
            tables.meddra_socs: [{"code": "90000100", "name": "Invented disorders", "place": 1}],
            tables.meddra_pts: [
                {"code": code, "name": name, "soc_code": "90000100"} for name, code in codes.items()
            ],
            tables.meddra_llts: [
                {"code": code, "name": name, "key": name.lower(), "pt_code": code, "current": True}
                for name, code in codes.items()
            ],
            tables.meddra_mappings: [
                {"concept_id": concept_id, "llt_code": codes[name], "by_team": False}
                for concept_id, name in CONCEPTS.values()
                if name
            ],
        }
        with self.store.write() as connection:
            for table, values in rows.items():
                connection.execute(delete(table))
                connection.execute(insert(table), values)


@pytest.fixture
def desk(db_url):
    """On each kind of database."""
    with open_store(Settings(db=db_url, **ADDRESSES)) as store:
        yield Desk(store)


@pytest.fixture
def lite():
    """On the default database, for what is the same on both kinds."""
    with open_store(Settings(port=0, **ADDRESSES)) as store:
        yield Desk(store)
