"""Write the stored database of the newest schema, once, when that schema is released.

    python -m tests.services.store.released.dump

The posts are invented. A new table needs rows in `fill`; an older dump is never changed.
"""

import sqlite3
import tempfile
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest.mock import patch

from sidestream.config import Settings
from sidestream.services.erasure import forgetting
from sidestream.services.listings.posts import read_post
from sidestream.services.review import alerts, decisions
from sidestream.services.review.changes import AlertDecision, CaseDetails, Decision, Muting
from sidestream.services.signals.job import count_changes, detect
from sidestream.services.store import StoreSink, migrations, open_store, tables
from sidestream.services.vocabulary.names import Names
from sidestream.services.web import accounts
from sidestream.streams.events import Gap, Position
from sidestream.streams.messages import Batch, set_aside
from tests.fakes import rows
from tests.scenario import document, import_labels, write

FOLDER = Path(__file__).parent
KEY = "0123456789abcdef" * 4
PASSWORD = "an invented password"
TOKEN = "sst_invented"
START = datetime(2026, 2, 1, 12, tzinfo=UTC)
REVIEWED = 'Zoloft at 50 mg: it\'s "the room spinning" 😵‍💫,\nqueasiness; naïve of me'


def settings_in(folder, db=None):
    (folder / "released.key").write_text(KEY)
    return Settings(db=db or f"sqlite:///{folder / 'released.db'}", key_file=folder / "released.key")


def fill(store):
    import_labels(store)
    _store_posts(store)
    _review(store)
    forgetting.forget(store, forgetting.find_post(store, "forgotten"), "kim")
    forgetting.forget(store, forgetting.find_author(store, "gone", "bluesky"), "kim")
    with store.write() as connection, patch("secrets.token_urlsafe", return_value="invented"):
        accounts.add_user(connection, "kim", "reviewer", PASSWORD)
        accounts.new_api_token(connection, accounts.find_user(connection, "kim"))
    # The detection job stops halfway through this post.
    pending = document(store, "pending", "Ozempic, then a seizure", START)
    StoreSink(store, "test").write(Batch(documents=[pending]))
    count_changes(store)


def _store_posts(store):
    quiet = [document(store, n, f"Zoloft, note {n}", START + timedelta(n // 2)) for n in range(48)]
    last = START + timedelta(24)
    rise = [document(store, f"rise {n}", f"Zoloft {n}: ringing in my ears", last) for n in range(9)]
    write(
        store,
        *quiet,
        *rise,
        document(store, "reviewed", REVIEWED, START, url="https://example.org/reviewed"),
        document(store, "undated", "Lamictal and a seizure", None),
        document(store, "muted", "Lipitor, no energy, buy my cure", START, author="bot"),
        document(store, "forgotten", "Lipitor and sleepless nights", START),
        document(store, "by gone", "metformin and a pounding head", START, author="gone"),
        dead_letters=[
            set_aside(document(store, "failed", "Zoloft broke a stage", START), "spans", "a fault")
        ],
        positions=[Position(source="bluesky", at=last, cursor="1772020800000000")],
        gaps=[Gap(source="bluesky", started_at=START, ended_at=START + timedelta(hours=1), reason="outage")],
    )


def _review(store):
    def post(post_id):
        with store.read() as connection:
            return read_post(connection, store.keys.platform_post("bluesky", post_id))

    for post_id, index, changes in [
        ("reviewed", 0, {"concept": "Vertigo", "note": "it spins"}),
        ("reviewed", 1, {"verdict": "rejected", "reason": "indication"}),
        ("forgotten", 0, {}),
    ]:
        seen = post(post_id)
        span = {"start": seen.reactions[index].start, "end": seen.reactions[index].end}
        decisions.decide(
            store, Names(store), seen.key, Decision(version=seen.version, **span, **changes), "kim"
        )
    seen = post("reviewed")
    decisions.enter_details(store, seen.key, CaseDetails(version=seen.version, dose="50 mg"), "kim")
    seen = post("muted")
    decisions.mute(store, seen.key, Muting(version=seen.version), "kim")
    detect(store)
    with store.read() as connection:
        (spike,) = alerts.list_alerts(connection, kind="spike").items
    alerts.decide_alert(store, spike.id, AlertDecision(review="escalated", revision=spike.revision), "kim")


def main():
    target = FOLDER / f"{migrations.latest_version()}.sql"
    if target.exists():
        raise SystemExit(f"{target} is there already, and a released dump is never changed")
    with tempfile.TemporaryDirectory() as folder, open_store(settings_in(Path(folder))) as store:
        fill(store)
        if empty := [table.name for table in tables.metadata.sorted_tables if not rows(store, table)]:
            raise SystemExit(f"give these tables rows in `fill`: {', '.join(empty)}")
        with closing(sqlite3.connect(store.file)) as connection:
            target.write_text("\n".join(connection.iterdump()) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
