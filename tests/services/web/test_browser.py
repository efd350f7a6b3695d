"""The page in real Chromium, against a real server."""

import httpx
import pytest
from playwright.sync_api import expect

from sidestream.services.signals.job import detect
from sidestream.services.store.tables import audit, findings, pair_totals
from tests import browsing, scenario
from tests.fakes import NOON, rows
from tests.screenshots import NARROW, addresses
from tests.servers import missing

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not browsing.CHROMIUM:
        missing("Chromium (Debian: apt-get install chromium)")
    with browsing.chromium() as launched:
        yield launched


@pytest.fixture
def site(sqlite):
    with browsing.serving(sqlite) as address:
        yield address


@pytest.fixture
def tab(browser, site):
    """A tab in which a script error, a breach of the content policy or a foreign request fails the test."""
    problems = []
    with browser.new_context(base_url=site) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error.message))
        page.on("console", lambda line: "Content Security Policy" in line.text and problems.append(line.text))
        page.on("request", lambda request: request.url.startswith(site) or problems.append(request.url))
        yield page
    assert problems == []


def store_posts(store, *texts):
    documents = [
        scenario.document(store, n, text, NOON.replace(minute=59 - n)) for n, text in enumerate(texts)
    ]
    return scenario.write(store, *documents)


def test_a_queue_is_worked_by_keyboard_alone(sqlite, tab):
    store_posts(
        sqlite,
        "Zoloft: a pounding head and queasiness",
        "Zoloft and Ozempic: the room spinning, no energy",
        "🙂🙂 Lipitor <b>\r\nsleepless nights, and I can’t stop sweating",
    )
    tab.goto("/review?review=open")
    keys, toast = tab.keyboard, tab.get_by_role("status")

    def then(message, *presses):
        for key in presses:
            keys.press(key)
        expect(toast).to_have_text(message)

    then("Confirmed", "j", "c")
    then("Rejected", "x", "4")
    keys.press("r")
    keys.type("vertigo")
    expect(tab.locator("#recode .choices button").first).to_contain_text("Vertigo")
    then("Recoded", "Enter")
    then("Drug changed", "d", "Space", "Enter")
    keys.press("a")
    keys.type("Can't stop sweating")
    keys.press("Tab")
    keys.type("hyperhidrosis")
    expect(tab.locator("#add .choices button").first).to_contain_text("Hyperhidrosis")
    then("Reaction added", "Enter")
    keys.press("e")
    keys.type("20 mg")
    then("Details saved", "Enter")
    expect(tab.locator(".post").last).to_contain_text("Dose 20 mg")
    assert set(rows(sqlite, findings, "text", "drug", "concept", "review")) == {
        ("a pounding head", "sertraline", "Headache", "confirmed"),
        ("queasiness", "sertraline", "Nausea", "rejected"),
        ("the room spinning", "semaglutide", "Vertigo", "confirmed"),
        ("the room spinning", "sertraline", "Vertigo", "confirmed"),
        ("no energy", "semaglutide", "Fatigue", "confirmed"),
        ("sleepless nights", "atorvastatin", "Insomnia", "unreviewed"),
        ("can’t stop sweating", "atorvastatin", "Hyperhidrosis", "confirmed"),
    }
    keys.press("m")
    keys.press("Enter")
    expect(tab.get_by_text("Nothing is waiting")).to_be_visible()
    detect(sqlite)
    assert "atorvastatin" not in {drug for (drug,) in rows(sqlite, pair_totals, "drug")}


def test_a_colleagues_decision_is_shown_and_not_overwritten(sqlite, site, tab):
    (key,) = store_posts(sqlite, "Zoloft: queasiness")
    tab.goto("/review")
    with httpx.Client(base_url=f"{site}/api/posts/", trust_env=False, timeout=30) as colleague:
        rejection = {"start": 8, "end": 18, "verdict": "rejected", "reason": "negated"}
        colleague.post(
            f"{key}/decisions", json={"version": colleague.get(key).json()["version"], **rejection}
        )
    tab.keyboard.press("j")
    tab.keyboard.press("c")
    expect(tab.get_by_role("status")).to_contain_text("changed since you loaded it")
    expect(tab.locator(".mention")).to_contain_text("Rejected")
    assert rows(sqlite, audit, "action") == [("reject",)]


def test_signing_in_and_escalating_gives_a_dossier(sqlite, tab, cli):
    store_posts(sqlite, "Lamictal gave me a seizure")
    cli("users", "add", "kim", "--role", "reviewer", stdin=b"correct horse battery")
    tab.goto("/alerts")
    tab.get_by_label("Name").fill("kim")
    tab.get_by_label("Password").fill("correct horse battery")
    tab.keyboard.press("Enter")
    tab.get_by_role("link", name="Convulsion with lamotrigine").click()
    tab.get_by_role("button", name="Acknowledge").click()
    expect(tab.get_by_role("button", name="Reopen")).to_be_visible()
    tab.wait_for_load_state()
    tab.get_by_role("button", name="Escalate…").click()
    tab.get_by_label("Your assessment").fill("Worth a case report")
    tab.get_by_role("button", name="Escalate", exact=True).click()
    expect(tab.locator(".facts")).to_contain_text("by kim")
    tab.emulate_media(media="print")
    expect(tab.get_by_role("navigation", name="Sections")).to_be_hidden()
    expect(tab.get_by_text("Lamictal gave me a seizure")).to_be_visible()


def test_every_page_fits_a_phone_and_names_its_controls(sqlite, tab):
    scenario.tell_story(sqlite, days=35, posts_a_day=10)
    tab.set_viewport_size({"width": NARROW, "height": 700})
    nameless = """[...document.querySelectorAll("input:not([type=hidden]), textarea, button, a")]
        .filter((one) => !(one.labels?.length || one.ariaLabel || one.textContent.trim())).length"""
    for name, path in addresses(lambda path: tab.request.get(path).json()).items():
        tab.goto(path)
        found = tab.evaluate(
            f"[document.documentElement.scrollWidth, {nameless}, document.querySelectorAll('h1').length]"
        )
        assert (name, found) == (name, [NARROW, 0, 1])
