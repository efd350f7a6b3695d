from playwright.sync_api import expect

from sidestream.services.web import accounts
from tests.services.vocabulary.labels.test_status import judged, label, load


def test_anyone_reads_a_label_and_only_a_reviewer_corrects_it(sqlite, client_of):
    client = client_of(sqlite)
    assert "No label data for Wegovy" in client.get("/labels?drug=Wegovy").text
    wegovy = label("Wegovy", "Nausea")
    wegovy.effects[0].quote = "<b>Nausea</b> occurs."
    load(sqlite, "a", wegovy)
    (row,) = client.get("/api/labels?drug=Ozempic").json()["items"]
    page, effects = f"/labels/{row['id']}", f"/api/labels/{row['id']}/effects"
    assert page in client.get("/labels").text
    assert "&lt;b&gt;Nausea&lt;/b&gt; occurs." in client.get(page).text
    assert client.get("/labels/none").status_code == 404
    assert "did you mean 'Nausea'" in client.post(effects, json={"concept": "Nausia"}).json()["error"]
    assert client.post(effects, json={"concept": "Nausea", "listed": False}).json()["listed"] is False
    assert "Wegovy, EU, 2026-01-01" in client.get("/audit").text

    with sqlite.write() as connection:
        accounts.add_user(connection, "vic", "viewer", None)
        token = accounts.new_api_token(connection, accounts.find_user(connection, "vic"))
    client.headers["Authorization"] = f"Bearer {token}"
    assert "Struck out" in (shown := client.get(page).text) and "Put back" not in shown
    assert client.post(effects, json={"concept": "Nausea"}).status_code == 403


def test_a_reviewer_strikes_out_and_adds_in_the_browser(sqlite, tab):
    load(sqlite, "a", label("Wegovy", "Nausea", "Obesity"))
    tab.goto("/labels")
    tab.get_by_role("link", name="Wegovy").click()
    tab.get_by_role("button", name="Strike out Obesity").click()
    expect(tab.get_by_role("button", name="Put back Obesity")).to_be_visible()
    tab.get_by_label("A missing effect").fill("seizure")
    tab.get_by_role("button", name="Add").click()
    expect(tab.get_by_role("button", name="Strike out Convulsion")).to_be_visible()
    assert (judged(sqlite, "Obesity"), judged(sqlite, "Convulsion")) == ("unlabelled", "labelled")
