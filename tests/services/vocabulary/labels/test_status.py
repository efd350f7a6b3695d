import csv
import io
from datetime import date
from pathlib import Path

import pytest
from sqlalchemy import Text, literal, select

from sidestream.config import Settings, UserError
from sidestream.models.bundle import model_folder
from sidestream.models.labels.records import Effect
from sidestream.models.labels.relations import relations
from sidestream.models.normaliser import Concepts
from sidestream.services.review import audit
from sidestream.services.store import Store, migrations
from sidestream.services.vocabulary.labels import sources
from sidestream.services.vocabulary.labels.catalogue import list_labels, read_effects
from sidestream.services.vocabulary.labels.corrections import EffectChange, correct_label
from sidestream.services.vocabulary.labels.records import ProductLabel
from sidestream.services.vocabulary.labels.status import label_status, read_labels
from sidestream.services.vocabulary.names import Names
from tests.fakes import ingest, post

CONCEPTS = Concepts(model_folder("normaliser"))


def label(product, *names, year=2026, region="EU"):
    effects = [Effect(CONCEPTS.find(name), name, f"{name} occurs.", ["warnings"]) for name in names]
    return ProductLabel(
        product=product,
        drug="semaglutide",
        brand=product.lower(),
        region=region,
        dated=date(year, 1, 1),
        document=True,
        effects=effects,
    )


def load(store, source, *labels):
    with store.write() as connection:
        sources.replace_relations(connection, relations(CONCEPTS))
        sources.replace_source(connection, source, date(2000, 1, 1), labels)


def judged(store, name, brand=None):
    """The status, on which Python and SQL must agree."""
    key = "semaglutide", CONCEPTS.find(name) or name, brand
    with store.read() as connection:
        status = read_labels(connection, [key])[key].status
        assert connection.scalar(select(label_status(*(literal(one, Text) for one in key)))) == status
    return status


def test_a_label_holds_for_its_own_brand_and_near_terms_are_told_apart(store):
    load(store, "a", label("Wegovy", "Alopecia", "Pancreatitis acute"), label("Ozempic", "Hypertension"))
    brands = ("Wegovy", "ozempic", "rybelsus", None)
    expected = {
        "Alopecia": ["labelled", "unlabelled", "unknown", "labelled"],
        "Pancreatitis": ["related", "unlabelled", "unknown", "related"],
        "Pancreatitis necrotising": ["unlabelled", "unlabelled", "unknown", "unlabelled"],
        "Blood pressure increased": ["unlabelled", "labelled", "unknown", "labelled"],
        "situation:pregnancy": ["unknown"] * 4,
    }
    assert {name: [judged(store, name, brand) for brand in brands] for name in expected} == expected
    load(store, "generic", label("", "Rash"))
    assert [judged(store, name, "rybelsus") for name in ("Rash", "Alopecia")] == ["labelled", "unlabelled"]


def test_the_newest_label_of_a_region_is_in_force_whatever_the_order_of_imports(store):
    load(store, "new", label("Wegovy", "Nausea"))
    load(store, "old", label("Wegovy", "Rash", year=2020), label("Wegovy", "Cough", year=2019, region="US"))
    names = "Nausea", "Rash", "Cough"
    assert [judged(store, name) for name in names] == ["labelled", "unlabelled", "labelled"]
    with store.write() as connection:
        assert sources.remove_labels(connection, "new")
    assert [judged(store, name) for name in names] == ["unlabelled", "labelled", "labelled"]


@pytest.mark.parametrize("document", [True, False])
def test_corrections_apply_at_once_are_audited_and_outlast_the_next_import(store, document):
    wegovy = label("Wegovy", "Nausea", "Obesity")
    wegovy.document = document
    load(store, "a", wegovy)
    with store.read() as connection:
        (stored,) = list_labels(connection)
    names = Names(store)

    def correct(concept, **fields):
        return correct_label(store, names, stored.id, EffectChange(concept=concept, **fields), "ana")

    for _ in range(2):
        correct("Obesity", listed=False, note="the indication")
        correct("seizure", quote="Fits were seen.")
    with pytest.raises(UserError, match="does not list Rash"):
        correct("Rash", listed=False)
    for _ in range(2):
        assert (judged(store, "Obesity"), judged(store, "Convulsion")) == ("unlabelled", "labelled")
        load(store, "a", wegovy)
    with store.read() as connection:
        assert "Fits were seen." in [one.quote for one in read_effects(connection, "semaglutide", "Wegovy")]
        trail = audit.read_trail(connection, drug="semaglutide")
    assert [(one.actor, one.concept, one.after["listed"], one.note) for one in trail] == [
        ("ana", "Convulsion", True, None),
        ("ana", "Obesity", False, "the indication"),
    ]
    correct("Obesity")
    assert judged(store, "Obesity") == "labelled"


def test_a_released_databases_rows_hold_for_every_brand_and_know_their_near_terms(empty_db_url):
    with Store(Settings(db=empty_db_url)) as store:
        with store.write() as connection:
            migrations.upgrade(connection, "0001")
            for values in [
                "label_sources VALUES ('old.csv', '2026-01-05', '2026-01-06 00:00:00', 1, 1)",
                "label_drugs VALUES ('semaglutide', 'old.csv')",
                f"label_effects VALUES ('semaglutide', '{CONCEPTS.find('Pancreatitis acute')}', 'old.csv')",
            ]:
                connection.exec_driver_sql(f"INSERT INTO {values}")
            migrations.upgrade(connection)
            assert list_labels(connection)[0].id == ProductLabel(drug="semaglutide").id_in("old.csv")
        statuses = [
            judged(store, name, "rybelsus") for name in ("Pancreatitis acute", "Pancreatitis", "Rash")
        ]
    assert statuses == ["labelled", "related", "unlabelled"]


def test_a_wegovy_row_is_not_labelled_for_rybelsus_in_an_export(cli, lite):
    ingest(lite, *(post(brand, f"{brand} gave me a headache") for brand in ("Wegovy", "Rybelsus")))
    Path("own.csv").write_text("drug,concept\nWegovy,Headache\nRybelsus,Nausea\n")
    assert cli("vocab", "import", "own.csv").code == 0
    rows = csv.DictReader(io.StringIO(cli("export", "--format", "csv").out.lstrip("\ufeff")))
    assert {row["brand"]: row["label"] for row in rows} == {"wegovy": "labelled", "rybelsus": "unlabelled"}
