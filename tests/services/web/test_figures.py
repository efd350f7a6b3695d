"""The figures agree with each other, stay true, and say when they cannot be trusted."""

import html
import json
import re
from datetime import UTC, date, datetime, timedelta

from sidestream.services.erasure import forgetting
from sidestream.services.figures import kept
from sidestream.services.notifications import deliveries
from sidestream.services.signals.job import detect
from sidestream.services.signals.trends import Point
from sidestream.services.store.erasure import erase
from sidestream.services.web import charts
from sidestream.streams.events import Gap, Position
from tests import scenario
from tests.fakes import NOON, ingest, post, stored_post
from tests.scenario import document, write


def words(answer):
    """A page's text."""
    assert answer.status_code == 200
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", answer.text)).split())


def address(answer, name):
    return html.unescape(re.search(rf'href="([^"]*)"[^>]*>{name}', answer.text)[1])


def by_people(count, text, **fields):
    return [post(f"{text}{n}", f"{text}, day {n}", author=f"{text}{n}", **fields) for n in range(count)]


def test_people_are_the_same_on_pages_and_in_the_api_the_export_and_the_summary(store, client_of):
    again = [
        post(n, f"Zoloft seizure, {n} days on", author="Zoloft seizure0", created_at=NOON + timedelta(n))
        for n in range(1, 4)
    ]
    others = [
        *by_people(3, "Lipitor seizure"),
        *by_people(4, "Lipitor nausea"),
        *by_people(3, "Zoloft nausea"),
    ]
    ingest(store, *by_people(5, "Zoloft seizure"), *again, *others)
    ingest(store, post("forum", "a seizure at work", drug="Zoloft", author="bo"))
    detect(store)
    client = client_of(store)

    def get(path):
        return client.get(f"/api{path}").json()

    (alert,) = get("/alerts?drug=Zoloft&concept=seizure")["items"]
    listing = client.get("/api/export/jsonl?drug=Zoloft&concept=seizure").text.splitlines()
    pair = get("/drugs/Zoloft")["reactions"]["items"][0]
    found = {
        "table": pair["people"],
        "PRR": pair["measures"]["reports"],
        "period": get("/reactions?drug=Zoloft&since=2026-03-01&until=2026-03-31")["items"][0]["people"],
        "pair": get("/reactions/Convulsion?drug=Zoloft")["total"]["people"],
        "alert": alert["observed"],
        "export": len({json.loads(line)["author"] for line in listing}),
        "summary": get("/summaries/Zoloft")["effects"][0]["people"],
    }
    assert found == dict.fromkeys(found, 6)
    assert (pair["posts"], alert["posts"], len(listing)) == (9, 9, 9)
    assert get("/reactions?drug=Zoloft&since=2026-03-02")["items"][0]["people"] == 1
    assert get("/drugs")["items"][0] == {"drug": "sertraline", "posts": 12, "people": 9}
    assert "12 posts by 9 people" in words(client.get("/drugs/Zoloft"))
    assert "People 6 in 9 posts" in words(client.get(f"/alerts/{alert['id']}"))
    assert "People 6 each counted once" in words(client.get("/reactions/Convulsion?drug=Zoloft"))


def test_what_was_erased_leaves_kept_answers_and_withdrawn_alerts(sqlite, client_of, monkeypatch):
    monkeypatch.setattr(kept, "SLOW_S", 0)
    grave = post("grave", "Lipitor seizure", created_at=datetime(2026, 2, 17, tzinfo=UTC))
    ingest(sqlite, *by_people(6, "Zoloft headache"), grave)
    detect(sqlite)
    client = client_of(sqlite)
    (alert,) = client.get("/api/alerts").json()["items"]

    def counted():
        trend = client.get("/api/reactions/Headache").json()["trend"]
        effects = client.get("/api/summaries/Zoloft").json()["effects"]
        return sum(point["observed"] for point in trend["points"]), [one["people"] for one in effects]

    assert counted() == (6, [6])
    ingest(sqlite, post("new", "Zoloft, a headache too", author="new"))
    detect(sqlite)
    assert counted() == (6, [6])
    erase(sqlite, post_keys=[stored_post(sqlite, "new").key])
    erase(sqlite, post_keys=[stored_post(sqlite, "Zoloft headache0").key])  # as a platform's deletion does
    detect(sqlite)
    assert counted() == (5, [5])
    for post_id in ("Zoloft headache1", "grave"):
        forgetting.forget(sqlite, forgetting.find_post(sqlite, post_id), "kim")
    assert counted() == (4, [])
    page = words(client.get(f"/alerts/{alert['id']}"))
    assert "This alert is withdrawn. Its posts were erased." in page
    assert "17 Feb" not in words(client.get("/alerts?state=withdrawn"))
    assert "2026-02-17" not in client.get("/api/alerts?state=all").text
    assert not re.search(r"Latest report \d|Acknowledge|Escalate…", page)


def test_a_muted_author_with_no_findings_is_listed_and_leaves_the_volume(sqlite, client_of):
    ingest(sqlite, post(1, "Buy Zoloft here", author="bot"), post(2, "Zoloft headache"))
    client, bot = client_of(sqlite), stored_post(sqlite, 1)
    client.post(f"/api/posts/{bot.key}/mute", json={"version": bot.version})
    assert "1 author is muted" in words(client.get("/review?review=muted"))
    assert "1 post by 1 person" in words(client.get("/drugs/Zoloft", headers={"X-Recount": "1"}))


def test_ranked_lists_skip_nothing_when_their_first_page_shrinks(store, client_of):
    ingest(store, post(1, "Lipitor headache"), post(2, "Ozempic nausea"), post(3, "Zoloft dizzy"))
    detect(store)
    client = client_of(store)
    for path, name in (("/api/drugs", "drug"), ("/api/reactions", "concept")):
        first, *rest = [row[name] for row in client.get(path).json()["items"]]
        cursor = client.get(path, params={"limit": 1}).json()["cursor"]
        erase(store, post_keys=[stored_post(store, {"atorvastatin": 1, "Dizziness": 3}[first]).key])
        detect(store)
        assert [row[name] for row in client.get(path, params={"cursor": cursor}).json()["items"]] == rest
        assert client.get(path, params={"cursor": "1\0"}).status_code == 400


def test_a_drugs_page_shows_its_spike_counts_its_alerts_and_ranks_the_unlabelled(sqlite, client_of):
    scenario.tell_story(sqlite, days=35, posts_a_day=10)
    grave = [document(sqlite, f"s{n}", f"Zoloft, a seizure {n}", datetime.now(UTC)) for n in range(9)]
    for n, one in enumerate(grave):
        one.reactions[0].concept_id = f"C000000{n}"
    write(sqlite, *grave)
    client = client_of(sqlite)
    page = client.get("/drugs/Zoloft")
    assert re.search("Open alerts 8 of 10 See all Alert People Tinnitus", words(page))
    listed = words(client.get(address(page, "See all")))
    assert (listed.count("with sertraline"), "lamotrigine" in listed) == (10, False)
    assert "No label data for this drug" in words(page)
    assert ("Nausea No label data" in words(page), "On label" in words(page)) == (True, False)

    scenario.import_labels(sqlite)
    page = client.get("/drugs/Zoloft")
    assert "Nausea On label" in words(page)
    assert re.search("proportion and not on the label .* PRR Tinnitus Not on label 14", words(page))
    narrowed = words(client.get(address(page, "Not on label")))
    assert ("Insomnia Not on label" in narrowed, "Nausea On label 1" in narrowed.split("Posts")[0]) == (
        True,
        False,
    )
    ranking = client.get("/api/unlabelled/Zoloft").json()
    assert [row["concept"] for row in ranking["reactions"]] == ["Tinnitus"]
    assert client.get("/api/unlabelled/Zoloft?within=statins").status_code == 400
    rows = client.get("/api/reactions?drug=Zoloft&label=labelled").json()["items"]
    assert {row["concept"] for row in rows} == {"Headache", "Dizziness", "Nausea"}


def test_groups_situations_and_classes_have_pages_with_posts_and_drugs(sqlite, client_of):
    ingest(sqlite, post(1, "Zoloft nausea in Leeds"), post(2, "pregnant on Lipitor in Perth"))
    detect(sqlite)
    client = client_of(sqlite)
    listing = client.get("/reactions")
    group = words(client.get(re.search('href="(/reactions/group[^"]*)"', listing.text)[1]))
    assert ("Leeds" in group, "Perth" in group, "Drug People sertraline" in group) == (True, False, True)
    situation = client.get(address(listing, "Pregnancy"))
    assert ("Perth" in words(situation), "Drug People atorvastatin 1" in words(situation)) == (True, True)
    assert "Perth" in words(client.get(address(situation, "All posts")))
    assert "Special situation People Pregnancy 1" in words(client.get("/drugs/Lipitor"))
    assert "take in its drugs: sertraline" in words(client.get("/reactions/Nausea?drug=SSRIs"))
    assert client.get("/reactions/situation:banana").status_code == 404


def test_the_whole_history_goes_back_years_and_names_them(sqlite, client_of):
    ingest(
        sqlite, post(1, "Zoloft seizure", created_at=NOON.replace(year=2019)), post(2, "Zoloft, a seizure")
    )
    detect(sqlite)
    client = client_of(sqlite)
    (alert,) = client.get("/api/alerts").json()["items"]
    page = client.get(address(client.get(f"/alerts/{alert['id']}"), "The whole history"))
    assert "each month from 1 Mar 2019 to 1 Mar 2026" in page.text
    years = re.findall(r'text-anchor="middle">\w+ (\d{4})<', page.text)
    assert (years[0], years[-1], len(set(years))) == ("2019", "2026", 7)


def test_a_long_chart_is_summed_and_loses_nothing():
    days = [
        Point(date(2024, 1, 1) + timedelta(n), 1, 0.5 if n > 8 else None, gap=n == 20) for n in range(700)
    ]
    step, weeks = charts.in_steps(days)
    assert (step, sum(week.observed for week in weeks)) == ("week", 700)
    assert [(week.expected, week.gap) for week in weeks[:3]] == [(None, False), (None, False), (3.5, True)]


def test_silence_and_undelivered_messages_get_a_banner(sqlite, client_of):
    now = datetime.now(UTC)
    refused = Gap(source="mastodon", started_at=now - timedelta(hours=1), ended_at=now, reason="HTTP 401")
    write(sqlite, positions=[Position(source="bluesky", at=now - timedelta(days=1))], gaps=[refused])
    with sqlite.write() as connection:
        deliveries.add(connection, "Safety desk", ["alert:1"], now, now)
        deliveries.record_failure(connection, "Safety desk", ["alert:1"], "<b>451</b>", now)
    client = client_of(sqlite)
    for path in ("/review", "/alerts", "/"):
        page = words(client.get(path))
        assert re.search("bluesky has been silent since .* Start it again: sidestream run bluesky", page)
        assert re.search("mastodon has never connected.* HTTP 401.* credentials", page)
    assert "No open spikes, but a source is silent" in page
    assert "Messages for Safety desk are not being delivered: <b>451</b>" in page
    assert "No live source has run" not in page


def test_a_post_shows_its_criteria_situations_roles_and_details_and_is_found_by_them(sqlite, client_of):
    text = "Zoloft 50 mg, also Lipitor: nausea, then hospital. I was pregnant"
    ingest(sqlite, post(1, text), post(2, "Zoloft, scary headache in Perth"))
    client = client_of(sqlite)
    page = words(client.get("/review?criterion=hospitalisation&situation=pregnancy&label=unknown"))
    for shown in ("Serious: hospitalisation Pregnancy", "Atorvastatin concomitant", "Dose 50 mg"):
        assert shown in page
    assert "Perth" not in page
    doubtful = client.get("/review?possibly_serious=true")
    assert re.search(r"author \w+ Possibly serious Zoloft", words(doubtful))
    assert json.loads(client.get(address(doubtful, "JSON Lines")).text)["post_id"] == "2"


def test_a_reaction_with_two_suspects_says_whose_label_lists_it(sqlite, client_of):
    ingest(sqlite, post(1, "Zoloft and Prozac: nausea"))
    scenario.import_labels(sqlite)
    assert "No label data: fluoxetine On label: sertraline" in words(client_of(sqlite).get("/review"))


def test_a_mistyped_filter_is_shown_in_its_form(sqlite, client_of):
    client = client_of(sqlite)
    for path, typed in {
        "/alerts?drug=": "zolofft",
        "/audit?concept=": "headdache",
        "/review?since=": "yesterday",
        "/review/empty?drug=": "zolofft",
        "/reactions/Headache?drug=": "zolofft",
        "/drugs/Zoloft/report?brand=": "zolofft",
        "/summaries/Zoloft?until=2026-01-01&since=": "2026-02-01",
    }.items():
        answer = client.get(path + typed)
        assert (path, answer.status_code, f'value="{typed}"' in answer.text) == (path, 400, True)


def test_the_api_page_has_every_route_its_values_and_the_way_to_a_token(sqlite, client_of):
    client = client_of(sqlite)
    page = words(client.get("/api"))
    for path in [*client.app.openapi()["paths"], "/api/health", "/api/openapi.json", "/metrics"]:
        assert f" {path} " in page
    for told in (
        "kind : spike , serious",
        "format (required): csv , ",
        "limit : 1 to 200",
        "users add NAME --token",
    ):
        assert told in page
