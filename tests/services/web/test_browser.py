"""The page in real Chromium, against a real server."""

from playwright.sync_api import expect

from sidestream.services.signals.job import detect
from sidestream.services.store.tables import pair_totals
from tests import scenario
from tests.fakes import rows
from tests.scenario import decided, store_posts
from tests.screenshots import NARROW, addresses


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
    assert decided(sqlite, "text", "drugs", "concept", "review") == [
        ("a pounding head", ["sertraline"], "Headache", "confirmed"),
        ("queasiness", ["sertraline"], "Nausea", "rejected"),
        ("the room spinning", ["semaglutide", "sertraline"], "Vertigo", "confirmed"),
        ("no energy", ["semaglutide"], "Fatigue", "confirmed"),
        ("can’t stop sweating", ["atorvastatin"], "Hyperhidrosis", "confirmed"),
    ]
    keys.press("m")
    keys.press("Enter")
    expect(tab.get_by_text("Nothing is waiting")).to_be_visible()
    detect(sqlite)
    assert "atorvastatin" not in {drug for (drug,) in rows(sqlite, pair_totals, "drug")}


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
