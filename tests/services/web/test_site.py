import re
from datetime import UTC, datetime

from sidestream.services.erasure import forgetting
from sidestream.services.figures.kept import Kept
from sidestream.services.signals.job import detect
from sidestream.services.web import highlights
from sidestream.services.web.rendering import link
from tests import scenario
from tests.fakes import ingest, post
from tests.screenshots import addresses


def visit_all(client):
    pages = addresses(lambda path: client.get(path).json())
    answers = {name: client.get(path) for name, path in pages.items()}
    assert {name: answer.status_code for name, answer in answers.items()} == dict.fromkeys(pages, 200)
    return {name: answer.text for name, answer in answers.items()}


def test_an_empty_database_says_what_to_do(sqlite, client_of):
    client = client_of(sqlite)
    pages = visit_all(client)
    assert "sidestream replay FILE" in pages["overview"]
    assert "No label data is imported" in pages["overview"]
    assert "Nothing is waiting" in pages["review"]
    assert "No posts name this drug" in client.get("/drugs/Zoloft").text
    assert client.get("/reactions/Headache?drug=Zoloft").status_code == 200


def test_from_a_spike_to_a_dossier_with_erased_evidence(store, client_of):
    scenario.tell_story(store, days=40, posts_a_day=12)
    scenario.import_labels(store)
    client = client_of(store)
    (spike,) = [one for one in client.get("/api/alerts?kind=spike").json()["items"] if one["drug"]]
    assert (spike["drug"], spike["concept"], spike["observed"], spike["label"]) == (
        "sertraline",
        "Tinnitus",
        12,
        "unlabelled",
    )
    alert = f"/api/alerts/{spike['id']}"
    first = client.get(f"{alert}/evidence?limit=10").json()
    assert (
        len(first["items"]),
        len(client.get(f"{alert}/evidence?offset={first['next']}").json()["items"]),
    ) == (10, 2)
    bogus, detailed, erased = (item["post"] for item in first["items"][:3])

    span = {name: bogus["reactions"][0][name] for name in ("start", "end")}
    rejection = {"version": bogus["version"], "verdict": "rejected", "reason": "not_personal", **span}
    statuses = [
        client.post(f"/api/posts/{bogus['key']}/decisions", json=rejection).status_code for _ in range(2)
    ]
    assert statuses == [200, 409]
    client.post(
        f"/api/posts/{detailed['key']}/details", json={"version": detailed["version"], "dose": "75 mg"}
    )
    detect(store)

    def review(state, revision, **more):
        return client.post(f"{alert}/review", json={"review": state, "revision": revision, **more})

    assert review("dismissed", 0).json() == {"error": "a dismissal needs a reason"}
    assert review("escalated", 0, reason="Independent authors").json()["dossier_id"] == 1
    assert review("acknowledged", 0).status_code == 409
    assert review("open", 1).status_code == 200

    forgetting.forget(store, forgetting.find_post(store, erased["post_id"]), "kim")
    assert client.get(alert).json()["alert"]["observed"] == 10
    dossier = client.get("/api/dossiers/1").json()
    assert (
        dossier["escalated"]["alert"]["observed"],
        dossier["erased"],
        len(dossier["evidence"]["items"]),
    ) == (11, 1, 10)
    assert [entry["action"] for entry in dossier["decisions"]] == ["details", "escalate", "reopen"]
    assert client.get(f"/posts/{erased['key']}").status_code == 410

    pages = visit_all(client)
    for words in ("Evidence was erased", "75 mg", "Independent authors", "spans scenario"):
        assert words in pages["dossier"]
    assert "Evidence was erased" in pages["alert"]
    assert "Gap: posts were missed" in pages["pair"]
    assert "Test labels" in pages["pair"]
    assert "No label data" not in pages["overview"]
    assert "Demo data" not in pages["overview"]
    pair = client.get("/api/reactions/Tinnitus?drug=Zoloft").json()
    assert pair["total"]["people"] == sum(point["observed"] for point in pair["trend"]["points"]) == 12
    assert (
        client.get("/api/drugs/Zoloft").json()["posts"]
        == client.get("/api/drugs").json()["items"][0]["posts"]
    )
    assert client.get("/api/summaries/Zoloft").json()["drug"] == "sertraline"
    assert 'concept="Tinnitus"' in client.get("/metrics").text
    assert client.get("/api/export/csv?concept=Tinnitus").text.count("\r\n") == 13

    trail = client.get("/api/audit?limit=3").json()
    rest = client.get(f"/api/audit?before={trail['next']}").json()
    assert [entry["id"] for entry in trail["items"] + rest["items"]] == [5, 4, 3, 2, 1]


def test_demo_data_is_marked(sqlite, client_of):
    ingest(sqlite, post(), dataset="demo")
    assert "Demo data" in client_of(sqlite).get("/review").text


def test_posts_and_names_stay_text(sqlite, client_of):
    markup = "</p><script>x()</script>\"'{{7*7}}"
    drug = "a/b?c#<i>"
    ingest(
        sqlite,
        post(markup, f"{markup} Zoloft seizure", url="javascript:x()", source=markup),
        post(2, "a seizure", drug=drug, created_at=None, author=None),
        post(3, "Zoloft headache", withheld=True, created_at=datetime(1, 1, 2, tzinfo=UTC)),
    )
    detect(sqlite)
    client = client_of(sqlite)
    pages = [*visit_all(client).values(), client.post("/try", data={"text": f"{markup} Zoloft dizzy"}).text]
    assert "Dizziness" in pages[-1]
    for address in (link("/review", q=markup), link("/find", q=markup), link("/drugs", drug)):
        answer = client.get(address)
        assert answer.status_code == 200
        pages.append(answer.text)
    pages += [
        client.get(link("/alerts", one["id"])).text for one in client.get("/api/alerts").json()["items"]
    ]
    for page in pages:
        assert not re.search(r'<script>|<i>|href="javascript|\sstyle=|\s(src|action)="(?!/)', page)


def test_bad_requests_get_one_plain_line(store, client_of):
    client = client_of(store)
    for path, status in {
        "/api/posts?cursor=nonsense": 400,
        "/api/posts?limit=100000": 400,
        "/api/posts?durg=zoloft": 400,
        "/api/posts?drug=%00": 400,
        "/api/posts/%00": 404,
        "/api/alerts/%00": 404,
        "/api/alerts?offset=99999999999999999999": 400,
        "/api/dossiers/99999999999999999999": 400,
        "/api/dossiers/7": 404,
        "/api/reactions/group:none": 404,
        "/api/export/pdf": 400,
        "/api/nothing": 404,
    }.items():
        answer = client.get(path)
        assert (path, answer.status_code, list(answer.json())) == (path, status, ["error"])
    for body in (
        b"{",
        b"[" * 100_000,
        b'{"texts": [1]}',
        b'{"texts": ["%s"]}' % (b"a" * 50_001),
        b'{"\\ud800": 1}',
    ):
        answer = client.post("/api/annotate", content=body, headers={"content-type": "application/json"})
        assert (answer.status_code, len(answer.json()["error"]) < 200) == (400, True)
    mistyped = client.get("/review?drug=zolofft&since=&q=")
    assert (mistyped.status_code, 'value="zolofft"' in mistyped.text, "did you mean" in mistyped.text) == (
        400,
        True,
        True,
    )
    assert client.get("/summaries/Zoloft?since=&until=").status_code == 200


def test_the_models_answer_and_store_nothing(sqlite, client_of):
    client = client_of(sqlite)
    (found,) = client.post("/api/annotate", json={"texts": ["so dizzy"], "drug": "Zoloft"}).json()
    assert [(one["concept"], one["drugs"]) for one in found["reactions"]] == [("Dizziness", ["sertraline"])]
    assert (
        client.post("/api/normalise", json={"phrases": ["headache"]}).json()[0]["concept_id"]
        == scenario.HEADACHE
    )
    assert client.get("/api/concepts?q=tinn").json()[0]["concept"] == "Tinnitus"
    assert client.get("/find?q=zoloft").headers["location"] == "/drugs/sertraline"
    assert client.get("/api/posts").json() == {"items": [], "next": None}


def test_openapi_describes_every_answer(sqlite, client_of):
    answer = client_of(sqlite).get("/api/openapi.json")
    document = answer.json()
    assert set(re.findall(r'#/components/schemas/([^"]+)', answer.text)) <= set(
        document["components"]["schemas"]
    )
    for path, methods in document["paths"].items():
        for operation in methods.values():
            assert "export" in path or operation["responses"]["200"]["content"]["application/json"]["schema"]


def test_overlapping_marks_show_each_character_once(sqlite):
    found = scenario.document(sqlite, 1, "🙂 Zoloft gave me a seizure", None)
    found.reactions[0].start = 5
    pieces = list(highlights.pieces(found.post.text, found.drugs, found.reactions))
    assert [(piece.text, piece.style) for piece in pieces if piece.text] == [
        ("🙂 ", ""),
        ("Zoloft", "drug"),
        (" gave me a seizure", "serious"),
    ]


def test_only_a_slow_answer_is_kept_and_not_for_long():
    times, answers = iter([0, 0.01, 1, 2, 3, 301, 301]), iter(["quick", "slow", "later"])
    kept = Kept(lambda: next(times))
    assert [kept.get("key", lambda: next(answers)) for _ in range(4)] == ["quick", "slow", "slow", "later"]


def test_a_body_that_is_not_json_says_so(sqlite, client_of):
    client = client_of(sqlite)
    assert "Content-Type" in client.post("/api/annotate", data={"texts": "a"}).json()["error"]
    cut = client.post("/api/annotate", content="{", headers={"Content-Type": "application/json"})
    assert cut.json() == {"error": "the body is not valid JSON"}


def test_a_filter_that_cannot_be_applied_is_refused(sqlite, client_of):
    client = client_of(sqlite)
    for path, error in {
        "/api/samples/empty?q=a": "unknown parameter 'q'; this route takes drug, limit",
        "/api/overview?days=7": "unknown parameter 'days'; this route takes none",
        "/api/export/csv?drug=Zoloft&drug=Prozac": "drug is given more than once; ask for one at a time",
        "/api/posts?until=20260401": "until: give a day like 2026-03-01",
        "/api/summaries/Zoloft?since=01/03/2026": "since: give a day like 2026-03-01",
    }.items():
        assert client.get(path).json() == {"error": error}
    assert client.get("/api/summaries/Zoloft?since=&until=").status_code == 200


def test_a_closing_slash_leads_to_the_list(sqlite, client_of):
    client = client_of(sqlite)
    for path in ("/drugs", "/reactions", "/api/drugs", "/api/reactions"):
        assert client.get(f"{path}/").headers["location"] == f"http://localhost{path}"


def test_concepts_are_found_by_their_plain_names(sqlite, client_of):
    client = client_of(sqlite)
    assert client.get("/api/concepts?q=Seizure").json()[0]["concept"] == "Convulsion"
    assert "Alopecia" in client.get("/find?q=hair+loss", follow_redirects=True).text
    assert client.get("/api/concepts?q=+").json() == []


def test_quotes_in_a_search_are_not_looked_for(sqlite, client_of):
    ingest(sqlite, post(1, "Zoloft, bad headache"), post(2, "Zoloft headache"))
    found = client_of(sqlite).get('/api/posts?q="bad headache"').json()["items"]
    assert [one["post_id"] for one in found] == ["1"]


def test_the_unnamed_dataset_shows_only_its_own_posts(sqlite, client_of):
    ingest(sqlite, post(1, "Zoloft headache in Leeds"))
    ingest(sqlite, post(2, "Zoloft headache in Perth"), dataset="forum")
    detect(sqlite)
    for path in ("/drugs/Zoloft", "/reactions/Headache"):
        page = client_of(sqlite).get(f"{path}?dataset=").text
        assert ("Leeds" in page, "Perth" in page) == (True, False)
