import json
from urllib.parse import unquote

import pytest
from fastapi.testclient import TestClient

from sidestream.services.web.app import create_app
from tests.fakes import fake_stages
from tests.services.cases.test_inbox import POSTS


def client_of(desk):
    app = create_app(desk.store, fake_stages)
    return TestClient(app, base_url="http://localhost", client=("127.0.0.1", 1))


@pytest.fixture
def client(lite):
    return client_of(lite)


def test_from_the_inbox_to_a_file(desk):
    client = client_of(desk)
    desk.receive("Zoloft gave me a seizure", "Zoloft gave me nausea")
    first, second = (item["post"] for item in client.get("/api/inbox").json()["items"])
    ending = {"version": second["version"], "reason": "no_event"}
    assert [client.post(f"/api/inbox/{second['key']}/ending", json=ending).status_code for _ in "12"] == [
        200,
        409,
    ]
    assert (
        client.post("/api/cases", json={"post": second["key"], "version": second["version"]}).status_code
        == 409
    )

    case = client.post("/api/cases", json={"post": first["key"], "version": first["version"]}).json()
    path = f"/api/cases/{case['id']}"
    banana = client.post(
        path, json={"revision": 1, "reactions": [case["reactions"][0] | {"outcome": "banana"}]}
    )
    assert (banana.status_code, "recovered" in banana.json()["error"]) == (400, True)
    change = {"revision": 1, "patient": {"age": 34, "history": "a\x00"}, "reactions": case["reactions"]}
    assert [client.post(path, json=change).status_code for _ in "12"] == [200, 409]
    assert client.post(f"{path}/complete", json={"revision": 2}).json()["state"] == "complete"

    assert "MedDRA" in client.post("/api/cases/export", json={"format": "e2b"}).json()["error"]
    draft = client.post("/api/cases/export", json={"format": "e2b", "draft": True})
    assert (
        b"<PORR_IN049016UV>" in draft.content,
        "MedDRA" in unquote(draft.headers["Sidestream-Warnings"]),
    ) == (True, True)
    assert [one["action"] for one in client.get(f"{path}/history").json()] == ["complete", "edit", "open"]
    assert set(client.get("/api/inbox/counts").json().values()) == {0}
    assert client.get("/api/screening").json()["figures"]["reviewed"] == 2


def test_the_inbox_exports_the_items_that_it_shows(desk):
    client = client_of(desk)
    desk.receive(*POSTS, "pregnant on Ozempic, and an overdose")
    desk.not_a_case(desk.item("1"), "no_event", reviewer="kim")
    for filters in ({}, {"tier": "situation"}, {"q": "headache"}, {"criterion": "hospitalisation"}):
        lines = client.get("/api/inbox/export/jsonl", params=filters).text.splitlines()
        rows = [json.loads(line) for line in lines]
        assert list(dict.fromkeys(row["post_id"] for row in rows)) == desk.waiting(**filters) != []
        assert len(set(lines)) == len(lines)
    assert client.get("/api/inbox/export/csv?review=open").status_code == 400


def test_the_list_of_cases_pages_by_a_cursor(lite, client):
    ids = sorted(lite.case("Zoloft gave me nausea", number).id for number in range(3))
    first = client.get("/api/cases?state=open&limit=2").json()
    lite.nullify(lite.get(ids[0]), "A hoax", reviewer="kim")
    rest = client.get(f"/api/cases?state=open&limit=2&cursor={first['next']}").json()
    assert [case["id"] for case in first["items"] + rest["items"]] == ids


def test_a_mistyped_filter_keeps_its_form(client):
    for address in (
        "/inbox?drug=zolft",
        "/inbox?situation=banana",
        "/cases?since=soon",
        "/screening?since=2999-01-01",
    ):
        page = client.get(address)
        assert (page.status_code, 'class="filters' in page.text, 'role="alert"' in page.text) == (
            400,
            True,
            True,
        )


def test_a_viewer_sees_none_of_it(lite, client, cli):
    case = lite.case("Zoloft gave me a seizure")
    values = {"key": case.sources[0].key, "case_id": case.id, "format": "csv"}
    ours = ("/api/inbox", "/api/cases", "/api/screening")
    routes = [
        (method, path)
        for path, methods in client.app.openapi()["paths"].items()
        for method in methods
        if path.startswith(ours)
    ]
    pages = "/inbox /inbox/{key} /cases /cases/{case_id} /cases/{case_id}/cioms"
    pages += " /screening /screening/sample/empty"
    assert {client.get(page.format(**values)).status_code for page in pages.split()} == {200}
    token = cli("users", "add", "val", "--role", "viewer", "--token").out.strip()
    headers = {"Authorization": f"Bearer {token}"}
    for method, path in [*routes, *(("get", page) for page in pages.split())]:
        assert client.request(method, path.format(**values), headers=headers, json={}).status_code == 403, (
            path
        )
    assert case.id not in client.get("/", headers=headers).text
