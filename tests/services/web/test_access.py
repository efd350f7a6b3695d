import re
from collections import defaultdict
from datetime import timedelta
from pathlib import Path

import pytest

from sidestream.config import Settings
from sidestream.services.signals.job import detect
from sidestream.services.store import open_store, tables
from sidestream.services.web import accounts
from sidestream.services.web.server import listen
from sidestream.services.web.throttle import Throttle
from tests.fakes import ingest, post, rows

PASSWORD = "correct horse battery"
PRIVATE = "post|review|audit|export|sample|dossier|evidence|muted|inbox|case|screening"


@pytest.fixture(autouse=True)
def quick_hashes(monkeypatch):
    monkeypatch.setattr(accounts, "_COST", (16, 1, 1))


def bearer(cli, name, role):
    return {"Authorization": f"Bearer {cli('users', 'add', name, '--role', role, '--token').out.strip()}"}


def sign_in(client, password=PASSWORD, **more):
    return client.post("/sign-in", data={"name": "kim", "password": password, **more})


def test_another_address_is_refused_until_there_is_a_user(cli):
    result = cli("serve", "--host", "0.0.0.0")
    assert (result.code, "sidestream users add" in result.err) == (2, True)


def test_a_user_is_not_added_to_a_database_that_nobody_named(cli):
    refused = cli("users", "add", "kim", "--token")
    assert (refused.code, "there is no database" in refused.err, list(Path().iterdir())) == (2, True, [])
    added = cli("users", "add", "kim", "--token", "--db", "sqlite:///team.db")
    assert (added.code, "team.db" in added.err) == (0, True)
    twin = cli("users", "add", "KIM", "--token", "--db", "sqlite:///team.db")
    assert (twin.code, "a user named 'kim' already" in twin.err) == (2, True)


def test_removing_the_last_user_keeps_the_site_closed_until_it_is_opened(sqlite, client_of, cli):
    bearer(cli, "kim", "reviewer")
    client = client_of(sqlite)
    assert cli("users", "open").code == 2
    assert "nobody can sign in" in cli("users", "remove", "kim").err
    assert "nobody can sign in" in cli("users", "list").out
    assert client.get("/api/posts").status_code == 401
    assert (cli("users", "open").code, client.get("/api/posts").status_code) == (0, 200)


def test_a_taken_port_is_one_line(sqlite, cli):
    with listen(sqlite) as taken:
        result = cli("serve", "--port", taken.getsockname()[1])
    assert (result.code, "--port" in result.err, result.err.count("\n")) == (2, True, 1)


def test_without_users_only_this_machine_gets_in(sqlite, client_of):
    assert client_of(sqlite).get("/api/posts").status_code == 200
    assert client_of(sqlite, address="192.0.2.7").get("/api/posts").status_code == 401
    assert client_of(sqlite).get("/api/posts", headers={"X-Forwarded-For": "192.0.2.7"}).status_code == 401
    with open_store(Settings(host="0.0.0.0")) as exposed:  # its last user has been removed
        assert client_of(exposed).get("/api/posts").status_code == 401


def test_every_route_needs_a_user_and_a_viewer_never_sees_a_post(sqlite, client_of, cli):
    ingest(sqlite, post(1, "Zoloft seizure marzipan"))
    detect(sqlite)
    client = client_of(sqlite)
    (alert,) = client.get("/api/alerts").json()["items"]
    client.post(
        f"/api/alerts/{alert['id']}/review", json={"review": "escalated", "revision": 0, "reason": "marzipan"}
    )
    values = {
        "key": sqlite.keys.post(post(1)),
        "alert_id": alert["id"],
        "dossier_id": "1",
        "drug": "sertraline",
    }
    values |= {"concept": "Convulsion", "kind": "excluded", "format": "csv"}
    routes = [(method, path) for path, methods in client.app.openapi()["paths"].items() for method in methods]
    pages = (
        "/ /alerts /alerts/{alert_id} /dossiers/1 /drugs /drugs/{drug} /reactions /reactions/{concept} /audit"
    )
    pages += " /summaries/{drug} /review /review/excluded /posts/{key} /posts/{key}/card /try /find /api"
    routes += [("get", path) for path in pages.split()]
    viewer, reviewer = bearer(cli, "val", "viewer"), bearer(cli, "kim", "reviewer")
    for method, template in routes:
        path = template.format_map(defaultdict(lambda: "1", values))
        anonymous = client.request(method, path)
        assert anonymous.status_code == 401 or anonymous.headers["location"].startswith("/sign-in"), path
        seen = client.request(method, path, headers=viewer)
        private = bool(re.search(PRIVATE, template)) or (method == "post" and "label" in template)
        assert (seen.status_code == 403, "marzipan" in seen.text) == (private, False), path
        unknown = [404] if not values.keys() >= set(re.findall("{(.*?)}", template)) else []
        assert client.request(method, path, headers=reviewer).status_code in (200, 303, 400, *unknown), path
    assert "marzipan" not in client.get("/api/alerts?state=all", headers=viewer).text


def test_signing_in_and_out(store, db_url, client_of, cli):
    cli("users", "add", "kim", "--role", "reviewer", "--db", db_url, stdin=f"{PASSWORD}\r\n".encode())
    client = client_of(store)
    assert client.get("/review?q=a%20b").headers["location"] == "/sign-in?next=%2Freview%3Fq%3Da%2520b"
    assert sign_in(client, "wrong").status_code == sign_in(client, name="\0").status_code == 401
    for elsewhere in ("//example.org", "/\\example.org", "https://example.org", "/\t/example.org"):
        assert sign_in(client, next=elsewhere).headers["location"] == "/"
    answer = sign_in(client, next="/review?q=a%20b")
    assert answer.headers["location"] == "/review?q=a%20b"
    assert {"HttpOnly", "SameSite=lax"} <= set(answer.headers["set-cookie"].split("; "))
    assert client.get("/review").status_code == 200
    (token,) = client.cookies.values()
    stored = repr([rows(store, table) for table in (tables.users, tables.tokens, tables.audit)])
    assert PASSWORD not in stored
    assert token not in stored
    client.post("/sign-out")
    assert client.get("/api/posts", headers={"Authorization": f"Bearer {token}"}).status_code == 401


def test_changes_to_a_user_hold_at_once(sqlite, client_of, cli, monkeypatch):
    cli("users", "add", "kim", "--role", "reviewer", stdin=PASSWORD.encode())
    client = client_of(sqlite)
    old, new = ({"Authorization": f"Bearer {cli('users', 'token', 'kim').out.strip()}"} for _ in range(2))
    assert [client.get("/api/posts", headers=one).status_code for one in (old, new)] == [401, 200]
    sign_in(client)
    cli("users", "role", "kim", "viewer")
    assert (client.get("/api/posts").status_code, cli("users", "list", "--json").records) == (
        403,
        [{"name": "kim", "role": "viewer"}],
    )
    cli("users", "password", "kim", stdin=b"another long password")
    assert client.get("/api/overview").status_code == sign_in(client).status_code == 401
    monkeypatch.setattr(accounts, "SESSION", timedelta(seconds=-1))
    assert (
        sign_in(client, "another long password").status_code,
        client.get("/api/overview").status_code,
    ) == (303, 401)
    bearer(cli, "val", "viewer")
    cli("users", "remove", "kim")
    assert client.get("/api/overview", headers=new).status_code == 401
    for arguments in (
        ("add", "lee"),
        ("add", "val", "--token"),
        ("add", "a b", "--token"),
        ("remove", "kim"),
    ):
        assert cli("users", *arguments, stdin=b"short").code == 2


def test_failed_sign_ins_are_limited(sqlite, client_of, cli):
    cli("users", "add", "kim", stdin=PASSWORD.encode())
    client = client_of(sqlite)
    assert [sign_in(client, "wrong").status_code for _ in range(6)] == [401] * 5 + [429]
    assert int(sign_in(client).headers["retry-after"]) > 0


def test_the_limit_covers_an_address_and_passes():
    now = 0
    throttle = Throttle(lambda: now)
    assert [throttle.attempt(f"name {n}", "here") for n in range(21)] == [0] * 20 + [300]
    assert throttle.attempt("kim", "there") == 0
    now = 300
    assert throttle.attempt("kim", "here") == 0


def test_a_foreign_host_is_refused(client_of):
    with open_store(Settings(allowed_hosts=["safety.example"])) as store:
        client = client_of(store)
        for host, status in {
            "localhost:8000": 200,
            "[::1]:8000": 200,
            "Safety.example": 200,
            "other.example": 400,
            "localhost.other.example": 400,
            "other.example@localhost": 400,
            "192.0.2.7": 400,
            "[": 400,
        }.items():
            assert (host, client.get("/api/health", headers={"Host": host}).status_code) == (host, status)


def test_a_change_from_another_site_is_refused(sqlite, client_of):
    client = client_of(sqlite)
    for name, value, status in [
        ("Sec-Fetch-Site", "cross-site", 403),
        ("Sec-Fetch-Site", "same-site", 403),
        ("Origin", "http://localhost:9", 403),
        ("Origin", "null", 403),
        ("Origin", "http://localhost", 200),
        ("Sec-Fetch-Site", "same-origin", 200),
    ]:
        assert client.post("/api/annotate", json={"texts": []}, headers={name: value}).status_code == status


def test_a_request_over_the_limit_is_refused_with_or_without_a_length(sqlite, client_of):
    client = client_of(sqlite)
    for body in (b" " * (2**20 + 1), iter([b" " * 2**19] * 3)):
        answer = client.post("/api/annotate", content=body)
        assert (answer.status_code, "1 MiB" in answer.text) == (413, True)
        assert "default-src 'none'" in answer.headers["content-security-policy"]


def test_metrics_need_a_token_from_another_machine(sqlite, client_of, cli):
    token = bearer(cli, "prometheus", "viewer")
    remote = client_of(sqlite, address="192.0.2.7")
    assert (remote.get("/metrics").status_code, remote.get("/metrics", headers=token).status_code) == (
        401,
        200,
    )
    assert "sidestream_posts_total" in client_of(sqlite).get("/metrics").text
