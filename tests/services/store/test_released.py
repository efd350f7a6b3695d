"""A database of each released schema opens whole. If this fails, mend the migration, never the dump."""

import json
import sqlite3
from contextlib import closing
from datetime import timedelta

import msgspec
import pytest
from sqlalchemy import MetaData, create_engine, func, select

from sidestream.services import Filter, exports
from sidestream.services.erasure import backups, forgetting
from sidestream.services.errors import Gone
from sidestream.services.listings.posts import read_post
from sidestream.services.reprocessing import reprocess
from sidestream.services.review import alerts, audit
from sidestream.services.signals.alerts import read_alerts
from sidestream.services.signals.job import detect
from sidestream.services.store import Store, StoreSink, letters, migrations, open_store, tables
from sidestream.services.store.documents import load_documents, refresh_rows
from sidestream.services.web import accounts
from sidestream.streams.identity import Keys
from tests.fakes import fake_stages, ingest, post, rows, snapshot
from tests.services.store.released.dump import FOLDER, KEY, PASSWORD, REVIEWED, START, TOKEN, settings_in


@pytest.fixture(params=sorted(path.stem for path in FOLDER.glob("*.sql")))
def version(request):
    return request.param


@pytest.fixture
def dumped(version, tmp_path):
    """Each table's rows as they were released, from a SQLite file that is then left to be migrated."""
    file = tmp_path / "released.db"
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript((FOLDER / f"{version}.sql").read_text(encoding="utf-8"))
    engine = create_engine(f"sqlite:///{file}")
    with engine.connect() as connection:
        found = {t.name: connection.execute(select(t)).mappings().all() for t in _tables(connection)}
    engine.dispose()
    return found


@pytest.fixture
def released(version, dumped, empty_db_url, tmp_path):
    """The dump in a database of each kind, upgraded and open."""
    on_postgres = empty_db_url.startswith("postgres")
    settings = settings_in(tmp_path, empty_db_url if on_postgres else None)
    if on_postgres:
        with Store(settings) as store, store.write() as connection:
            migrations.upgrade(connection, version)
            _load(connection, dumped)
            migrations.upgrade(connection)
    with open_store(settings, create=False) as store:
        yield store


def _tables(connection):
    schema = MetaData()
    schema.reflect(connection)
    return [table for table in schema.sorted_tables if table.name != "alembic_version"]


def _load(connection, dumped):
    for table in _tables(connection):
        for row in dumped[table.name]:
            # A None that was sent would be stored as JSON's null.
            connection.execute(table.insert(), {name: v for name, v in row.items() if v is not None})
        if (serial := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, serial.name)
            connection.execute(select(func.setval(sequence, func.max(serial))))


def _post(store, post_id):
    with store.read() as connection:
        return read_post(connection, store.keys.platform_post("bluesky", post_id))


def _comparable(row, names):
    values = [row[name] for name in names]
    return [value.replace(tzinfo=None) if hasattr(value, "tzinfo") else value for value in values]


# These moved into each post's answer, where the next test finds them.
MOVED = {"posts": {"mentions"}, "findings": {"text", "cue", "hard_terms", "candidates", "score"}}
MOVED["alerts"] = {"notified_episode", "failed_attempts", "next_attempt_at"}  # and these into `deliveries`

# These were copies of the post's own.
COPIED = {"findings": {"wording", "thread", "created_at"}, "post_drugs": {"wording", "thread"}}


def test_every_value_in_every_table_survives(dumped, released):
    with released.read() as connection:
        for name, before in dumped.items():
            after = connection.execute(select(tables.metadata.tables[name])).mappings().all()
            assert len(after) == len(before) > 0, name
            before = [{**row, "wording": row["wording"][:16]} if "wording" in row else row for row in before]
            columns = [
                column for column in before[0] if column not in {*MOVED.get(name, ()), *COPIED.get(name, ())}
            ]
            kept = [_comparable(row, columns) for row in after]
            assert [row for row in before if _comparable(row, columns) not in kept] == [], name


def test_each_answer_is_rebuilt_and_gives_the_migrated_rows_again(dumped, released):
    migrated = snapshot(released)
    keys = [row["key"] for row in dumped["posts"]]
    with released.write() as connection:
        documents = {document.key: document for document in load_documents(connection, keys)}
        refresh_rows(connection, keys)
    assert snapshot(released) == migrated
    for row in dumped["posts"]:
        read = msgspec.to_builtins(documents[row["key"]].drugs)
        assert [
            {name: one[name] for name in old} for one, old in zip(read, row["mentions"], strict=True)
        ] == row["mentions"]
    for row in dumped["findings"]:
        (read,) = (
            r for r in msgspec.to_builtins(documents[row["post_key"]].reactions) if r["start"] == row["start"]
        )
        assert {name: read[name] for name in MOVED["findings"]} == {
            name: row[name] for name in MOVED["findings"]
        }
    assert (
        documents[_post(released, "reviewed").key].reactions[0].concept == "Dizziness"
    )  # before its recoding
    assert _post(released, "undated").seriousness == ["medically_important"]


def test_posts_decisions_and_users_read_whole(released):
    reviewed = _post(released, "reviewed")
    assert (reviewed.text, reviewed.created_at, reviewed.details.dose) == (REVIEWED, START, "50 mg")
    assert [(m.text, m.concept, m.review, m.reason, m.reviewer, m.drugs) for m in reviewed.reactions] == [
        ("the room spinning", "Vertigo", "confirmed", None, "kim", ["sertraline"]),
        ("queasiness", "Nausea", "rejected", "indication", "kim", ["sertraline"]),
    ]
    assert _post(released, "muted").muted
    with released.read() as connection:
        listing = list(exports.listing.rows(connection, Filter()))
        trail = audit.read_trail(connection)[::-1]
        assert accounts.check_password(connection, "kim", PASSWORD) == ("kim", "reviewer")
        assert accounts.user_of(connection, TOKEN) == ("kim", "reviewer")
    assert sorted(row["concept"] for row in listing) == ["Convulsion"] * 2 + ["Tinnitus"] * 9 + ["Vertigo"]
    assert (trail[0].drug, trail[0].concept) == ("sertraline", "Vertigo")
    assert [(entry.action, entry.phrase) for entry in trail[:3]] == [
        ("recode", "the room spinning"),
        ("reject", "queasiness"),
        ("confirm", None),
    ]
    assert [entry.action for entry in trail[3:]] == ["details", "mute", "escalate", "forget", "forget"]


def test_unfinished_work_carries_on(released):
    assert StoreSink(released, "test").cursor("bluesky") == "1772020800000000"
    assert rows(released, tables.gaps, "started_at", "ended_at") == [(START, START + timedelta(hours=1))]
    ((failed,),) = letters.retryable_documents(released)
    assert failed.post.text == "Zoloft broke a stage"
    assert detect(released)
    with released.read() as connection:
        assert {(a.title, a.state, a.observed, a.label) for a in read_alerts(connection)} == {
            ("Tinnitus with sertraline", "escalated", 9, "unlabelled"),
            ("Convulsion with lamotrigine", "open", 1, "unlabelled"),
            ("Convulsion with semaglutide", "open", 1, "unlabelled"),
        }
        dossier = alerts.read_dossier(connection, 1)
    assert (dossier.escalated.alert.title, len(dossier.evidence.items)) == ("Tinnitus with sertraline", 9)


def test_what_was_forgotten_stays_forgotten(released):
    again = post("forgotten"), post("new", author="gone"), post("reviewed"), post("new too")
    assert ingest(released, *again) == {"erased": 2, "duplicate": 1, "stored": 1}
    with pytest.raises(Gone):
        _post(released, "forgotten")
    assert forgetting.forget(released, forgetting.find_post(released, "reviewed"), "kim").posts == 1


def test_reprocessing_adds_the_new_fields_and_keeps_the_decisions(released):
    before, decided = _post(released, "reviewed"), rows(released, tables.decisions)
    assert before.found_details == []
    reprocess(released, "kim", stages=fake_stages)
    after = _post(released, "reviewed")
    assert [(detail.kind, detail.value) for detail in after.found_details] == [("dose", "50 mg")]
    assert [drug.role for drug in _post(released, "undated").drugs] == ["suspect"]
    assert rows(released, tables.decisions) == decided and after.details == before.details
    assert [(m.text, m.concept, m.review) for m in after.reactions] == [
        (m.text, m.concept, m.review) for m in before.reactions
    ]


def test_a_released_backup_is_restored_and_erases_again(dumped, tmp_path):
    keys, folder = Keys(bytes.fromhex(KEY)), tmp_path / "backup"
    folder.mkdir()
    (tmp_path / "released.db").rename(folder / "database.sqlite")
    (folder / "sidestream.key").write_text(KEY)
    removal = {"type": "removal", "key": keys.platform_post("bluesky", "undated"), "reason": "forgotten"}
    erasures = {"key_fingerprint": keys.fingerprint, "removals": [removal], "permanent": []}
    (folder / "erasures.json").write_text(json.dumps(erasures))
    assert backups.restore(settings_in(tmp_path), folder) == 1
    with open_store(settings_in(tmp_path), create=False) as store:
        assert len(rows(store, tables.posts)) == len(dumped["posts"]) - 1
        assert [mention.reviewer for mention in _post(store, "reviewed").reactions] == ["kim", "kim"]
