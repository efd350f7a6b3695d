from sidestream.services.review import alerts
from sidestream.services.review.changes import AlertDecision
from sidestream.services.signals.job import detect
from sidestream.streams.events import AccountState
from tests.fakes import NOON, ingest, post, stored_post


def test_no_page_or_export_shows_a_deactivated_accounts_words(sqlite, client_of):
    ingest(sqlite, post(1, "Zoloft gave me a seizure at the quarry"), post(2, "Zoloft seizure", author="bo"))
    detect(sqlite)
    with sqlite.read() as connection:
        (alert,) = alerts.list_alerts(connection).items
    alerts.decide_alert(sqlite, alert.id, AlertDecision(review="escalated", revision=alert.revision), "kim")
    key, client = stored_post(sqlite).key, client_of(sqlite)
    paths = [f"/posts/{key}", "/review", f"/alerts/{alert.id}", "/dossiers/1"]
    paths += [f"/api/posts/{key}", "/api/posts", f"/api/alerts/{alert.id}/evidence", "/api/dossiers/1"]
    paths += ["/api/inbox", "/api/export/csv", "/api/export/jsonl?serious=true"]

    def showing():
        return [path for path in paths if "quarry" in client.get(path).text]

    assert showing() == paths
    ingest(sqlite, AccountState(source="bluesky", author="ada", active=False, at=NOON))
    assert showing() == []  # even before the counts have caught up
    ingest(sqlite, AccountState(source="bluesky", author="ada", active=True, at=NOON.replace(hour=13)))
    detect(sqlite)
    assert showing() == paths
